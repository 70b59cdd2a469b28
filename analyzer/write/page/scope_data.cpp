#include "write/page/scope_data.h"

#include <algorithm>

#include "analysis/timeline.h"
#include "write/page/payload.h"

namespace xraykit {
namespace {

constexpr size_t kMostEvents = 10'000;

JsonText rows_json(const ScopeView& view) {
  Columns rows{"function", "calls", "self", "total", "wait", "wallSelf", "wallTotal", "estimated"};
  for (const FunctionAccount& row : view.rows)
    rows.add_row({view.functions[row.function], row.count, row.cpu, row.cpu_total, row.wait, row.self,
                  row.total, row.estimated});
  return rows.json();
}

// Each row's `bins` says how many of the bins are its own. A bin's `step` is from the bucket before it.
JsonText latency_json(const ScopeView& view) {
  Columns rows{"function", "timed", "unfinished", "min", "p50", "p90", "p99", "max", "bins"};
  Columns bins{"step", "calls"};
  for (const FunctionAccount& row : view.rows) {
    std::span<const Histogram::Bin> own;
    if (row.function < view.profile.latencies.size()) own = view.profile.latencies[row.function].bins();
    rows.add_row({view.functions[row.function], row.timed, row.unfinished, row.min, row.p50, row.p90, row.p99,
                  row.max, own.size()});
    uint32_t before = 0;
    for (const Histogram::Bin& bin : own)
      bins.add_row({bin.bucket - std::exchange(before, bin.bucket), bin.calls});
  }
  return json_object("rows", rows.json(), "bins", bins.json());
}

// All threads' trees, one after another. A parent lies `up` rows back; 0 marks a top-level call.
JsonText paths_json(const ScopeView& view) {
  Columns paths{"up", "function", "calls", "self", "wait", "guessed"};
  for (const Thread& thread : view.profile.threads) {
    const std::vector<uint64_t> self = thread.tree.self_times();
    for (NodeId id = 1; id < thread.tree.size(); ++id) {
      const CallTree::Node& node = thread.tree[id];
      paths.add_row({node.parent == CallTree::kRoot ? 0 : id - node.parent, view.functions[node.function],
                     node.stats.count, node.stats.cpu(self[id]), std::min(node.stats.wait, self[id]),
                     node.stats.guessed != 0});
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
  Columns spans{"thread", "start", "duration", "function", "depth"};
  size_t left_out = 0;
  for (size_t thread = 0; thread < kept.size(); ++thread) {
    left_out += view.profile.threads[thread].timeline.size() - kept[thread].spans.size();
    for (const Span& span : kept[thread].spans)
      spans.add_row({thread, span.start - origin, span.duration, view.functions[span.function], span.depth});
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

JsonText scope_json(const ScopeView& whole, const ScopeView& folded) {
  const uint64_t origin = run_start(whole.profile);
  return json_object("threads", json_array(whole.profile.threads, thread_json), "latency",
                     latency_json(whole), "whole", view_json(whole, origin), "folded",
                     view_json(folded, origin));
}

}  // namespace xraykit
