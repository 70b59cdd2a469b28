#include "write/page/scope_data.h"

#include <algorithm>

#include <set>

#include "analysis/timeline.h"
#include "write/page/payload.h"

namespace xraykit {
namespace {

constexpr size_t kMostEvents = 10'000;

// To the three digits that the page shows, which pack far better.
uint64_t rounded(uint64_t time) {
  uint64_t unit = 1;
  while (time / unit >= 1000) unit *= 10;
  return (time + unit / 2) / unit * unit;
}

JsonText rows_json(const ScopeView& view) {
  Columns rows{"function", "calls", "self", "total", "wait", "wallSelf", "wallTotal", "estimated"};
  for (const FunctionAccount& row : view.rows)
    rows.add_row({view.functions[row.function], row.count, rounded(row.cpu), rounded(row.cpu_total),
                  rounded(row.wait), rounded(row.self), rounded(row.total), row.estimated});
  return rows.json();
}

// Each row's `bins` says how many of the bins are its own. A bin's `step` is from the bucket before it, and
// likewise each percentile from the one before.
JsonText latency_json(const ScopeView& view) {
  Columns rows{"function", "timed", "unfinished", "min", "p50", "p90", "p99", "max", "bins"};
  Columns bins{"step", "calls"};
  for (const FunctionAccount& row : view.rows) {
    std::span<const Histogram::Bin> own;
    if (row.function < view.profile.latencies.size()) own = view.profile.latencies[row.function].bins();
    const auto above = [](uint64_t time, uint64_t lower) { return rounded(time) - rounded(lower); };
    rows.add_row({view.functions[row.function], row.timed, row.unfinished, rounded(row.min),
                  above(row.p50, row.min), above(row.p90, row.p50), above(row.p99, row.p90),
                  above(row.max, row.p99), own.size()});
    uint32_t before = 0;
    for (const Histogram::Bin& bin : own)
      bins.add_row({bin.bucket - std::exchange(before, bin.bucket), bin.calls});
  }
  return json_object("rows", rows.json(), "bins", bins.json());
}

// All threads' trees, one after another. A parent lies `up` rows back; 0 marks a top-level call.
JsonText paths_json(const ScopeView& view) {
  Columns paths{"up", "function", "calls", "self", "wait", "guessed", "estimated"};
  for (const Thread& thread : view.profile.threads) {
    const std::vector<uint64_t> self = thread.tree.self_times();
    // A sampled call's time is taken out of its caller's, so both are estimates.
    std::vector<bool> estimated(thread.tree.size());
    for (NodeId id = 1; id < thread.tree.size(); ++id)
      if (thread.tree[id].stats.timed < thread.tree[id].stats.count)
        estimated[id] = estimated[thread.tree[id].parent] = true;
    for (NodeId id = 1; id < thread.tree.size(); ++id) {
      const CallTree::Node& node = thread.tree[id];
      paths.add_row({node.parent == CallTree::kRoot ? 0 : id - node.parent, view.functions[node.function],
                     node.stats.count, node.stats.cpu(self[id]), std::min(node.stats.wait, self[id]),
                     node.stats.guessed != 0, estimated[id]});
    }
  }
  return paths.json();
}

JsonText pathless_json(const ScopeView& view) {
  Columns edges{"caller", "callee", "calls", "total"};
  for (const Thread& thread : view.profile.threads)
    for (const PathlessCalls& calls : thread.pathless)
      if (calls.stats.count != 0)
        edges.add_row({view.functions[calls.caller], view.functions[calls.callee], calls.stats.count,
                       calls.outermost_total});
  return edges.json();
}

JsonText timeline_json(const ScopeView& view, uint64_t origin) {
  Notes counted_here;
  const std::vector<Timeline> kept =
      select_timelines(view.profile, {.max_events = kMostEvents}, counted_here);
  Columns spans{"thread", "start", "duration", "function", "depth", "open"};
  size_t left_out = 0;
  for (size_t thread = 0; thread < kept.size(); ++thread) {
    left_out += view.profile.threads[thread].timeline.size() - kept[thread].spans.size();
    std::set<std::pair<FunctionId, uint64_t>> open;  // With their ends.
    for (const Span& call : view.profile.threads[thread].open_stack)
      open.emplace(call.function, call.start + call.duration);
    for (const Span& span : kept[thread].spans)
      spans.add_row({thread, span.start - origin, span.duration, view.functions[span.function], span.depth,
                     open.contains({span.function, span.start + span.duration})});
  }
  const auto marks_json = [&](const Timeline& timeline) {
    return json_array(timeline.marks, [&](const Mark& mark) {
      return json_object("time", mark.time - origin, "name", mark.name);
    });
  };
  return json_object("spans", spans.json(), "marks", json_array(kept, marks_json), "leftOut", left_out);
}

JsonText view_json(const ScopeView& view, uint64_t origin) {
  return json_object("rows", rows_json(view), "paths", paths_json(view), "pathless", pathless_json(view),
                     "timeline", timeline_json(view, origin));
}

JsonText thread_json(const Thread& thread) {
  return json_object("process", thread.process, "tid", thread.tid, "name", thread.name);
}

}  // namespace

ScopeWriter::ScopeWriter(const ScopeView& whole) : origin_(run_start(whole.profile)) {
  json_.begin_object();
  json_.members("threads", json_array(whole.profile.threads, thread_json), "latency", latency_json(whole),
                "whole", view_json(whole, origin_));
}

JsonText ScopeWriter::finish(const ScopeView& folded) && {
  json_.members("folded", view_json(folded, origin_));
  json_.end_object();
  return std::move(json_).take();
}

}  // namespace xraykit
