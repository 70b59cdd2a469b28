#include "analysis/events/tally.h"

#include <algorithm>

#include "analysis/events/durations.h"

namespace xraykit {
namespace {

// Builds each thread's call tree. Until the end, functions are numbered as `functions` numbers them.
struct TreeBuilder {
  struct Call {
    NodeId node = CallTree::kRoot;
    bool is_leaf = true;
  };

  struct Growing {
    Thread thread;
    uint64_t first = UINT64_MAX, last = 0;
  };

  Call enter(Whereabouts where, int32_t id, Call& caller) {
    if (where.depth == 0) thread_at(where);
    caller.is_leaf = false;
    return {threads[where.thread].thread.tree.child(caller.node, functions(id))};
  }

  void leave(Whereabouts where, const Call& call, uint64_t duration, CallEnd end) {
    Growing& growing = threads[where.thread];
    CallTree::Node& node = growing.thread.tree[call.node];
    CallStats& stats = node.stats;
    growing.last = where.now;
    if (end != CallEnd::kReturned) {
      growing.thread.open_stack.push_back({where.now - duration, duration, node.function, where.depth});
      if (end == CallEnd::kOpenAndDropped) return;
      ++stats.unfinished;
    }
    ++stats.count;
    ++stats.timed;
    stats.total += duration;
    stats.min = std::min(stats.min, duration);
    stats.max = std::max(stats.max, duration);
    stats.leaf_count += call.is_leaf ? 1 : 0;
    stats.leaf_total += call.is_leaf ? duration : 0;
  }

  void thread_at(Whereabouts where) {
    if (where.thread >= threads.size()) threads.resize(where.thread + size_t{1});
    threads[where.thread].first = std::min(threads[where.thread].first, where.now);
  }

  IdIndex functions;
  std::vector<Growing> threads;
};

// Keeps latencies and a timeline as well.
struct FullBuilder : TreeBuilder {
  struct Call : TreeBuilder::Call {
    FunctionId function = 0;
    uint64_t start = 0;
    uint64_t order = 0;
  };

  Call enter(Whereabouts where, int32_t id, Call& caller) {
    const TreeBuilder::Call call = TreeBuilder::enter(where, id, caller);
    durations.resize(functions.ids().size());
    return {call, functions(id), where.now, entries++};
  }

  void leave(Whereabouts where, const Call& call, uint64_t duration, CallEnd end) {
    TreeBuilder::leave(where, call, duration, end);
    if (end != CallEnd::kOpenAndDropped) durations[call.function].add(duration);
    if (timeline)
      timeline->add(where.thread,
                    {call.start + clock_offset, where.now - call.start, call.function, where.depth},
                    call.order);
  }

  void detail(Whereabouts where, const Event& event, const EventBatch& batch) {
    if (!timeline) return;
    const Mark mark = {std::max(where.now, event.tsc) + clock_offset, mark_name(event, batch.detail(event))};
    if (!mark.name.empty()) timeline->add(where.thread, mark);
  }

  uint64_t clock_offset = 0;
  uint64_t entries = 0;
  std::vector<Durations> durations;
  std::optional<TimelineFilter> timeline;
};

uint64_t first_timestamp(const Trace& trace) {
  uint64_t first = UINT64_MAX;
  for_each_batch(trace, [&](const EventBatch& batch) {
    for (const Event& event : batch.events())
      if (event.kind == Event::Kind::kEnter || event.kind == Event::Kind::kEnterWithArgument)
        first = std::min(first, event.tsc);
  });
  return first;
}

template <typename Builder>
Profile build_trees(const Trace& trace, Builder& builder, const MatchOptions& options) {
  CallMatcher matcher(trace, builder, options);
  const Notes repairs = matcher.run();
  Profile profile = empty_profile(trace, matcher.threads());
  profile.notes += repairs;
  const uint64_t offset = trace.clock_offset();
  for (size_t index = 0; index < builder.threads.size(); ++index) {
    TreeBuilder::Growing& grown = builder.threads[index];
    if (grown.thread.tree.empty()) continue;
    Thread& thread = profile.threads[index];
    thread.tree = std::move(grown.thread.tree);
    thread.open_stack.assign(grown.thread.open_stack.rbegin(), grown.thread.open_stack.rend());
    for (Span& span : thread.open_stack) span.start += offset;
    Process& process = profile.processes[thread.process];
    process.start = process.end == 0 ? grown.first + offset : std::min(process.start, grown.first + offset);
    process.end = std::max(process.end, grown.last + offset);
  }
  return profile;
}

Profile build_everything(const Trace& trace, FullBuilder& builder, const TallyOptions& options) {
  builder.clock_offset = trace.clock_offset();
  if (const auto& limits = options.timeline) {
    const bool has_window = limits->from != 0 || limits->to != UINT64_MAX;
    builder.timeline.emplace(*limits, trace.header.ticks_per_second,
                             has_window ? first_timestamp(trace) + builder.clock_offset : 0);
  }
  Profile profile = build_trees(trace, builder, options.matching);
  for (FunctionId id = 0; id < builder.durations.size(); ++id)
    std::exchange(builder.durations[id], {}).for_each([&](uint64_t duration, uint64_t calls) {
      profile.latency(id).add(duration, calls);
    });
  if (builder.timeline)
    set_timelines(profile, builder.timeline->finish(profile.threads.size(), profile.notes));
  return profile;
}

}  // namespace

Profile tally_trace(const Trace& trace, const TallyOptions& options) {
  FullBuilder builder;
  Profile profile = options.latencies || options.timeline
                        ? build_everything(trace, builder, options)
                        : build_trees<TreeBuilder>(trace, builder, options.matching);
  profile.replace_functions(trace.name_functions(builder.functions.ids(), profile.notes));
  return profile;
}

}  // namespace xraykit
