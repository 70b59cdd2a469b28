#include "analysis/account.h"

#include <algorithm>
#include <tuple>

namespace xraykit {
namespace {

void add_calls(FunctionAccount& row, const CallStats& stats, uint64_t self) {
  row.count += stats.count;
  row.timed += stats.timed;
  row.unfinished += stats.unfinished;
  row.estimated |= stats.timed < stats.count;
  row.self += self;
  row.net_self += stats.net(self);
  row.cpu += stats.cpu(self);
  row.wait += std::min(stats.wait, stats.net(self) - stats.cpu(self));
  row.min = std::min(row.min, stats.min);
  row.max = std::max(row.max, stats.max);
}

void add_tree(std::vector<FunctionAccount>& rows, std::vector<uint32_t>& open, const CallTree& tree) {
  const std::vector<uint64_t> self = tree.self_times();
  std::vector<uint64_t> net_total(tree.size()), cpu_total(tree.size());
  tree.walk([&](NodeId id) { ++open[tree[id].function]; },
            [&](NodeId id) {
              const CallTree::Node& node = tree[id];
              FunctionAccount& row = rows[node.function];
              add_calls(row, node.stats, self[id]);
              if (node.parent != CallTree::kRoot && node.stats.timed < node.stats.count)
                rows[tree[node.parent].function].estimated = true;
              net_total[id] += node.stats.net(self[id]);
              net_total[node.parent] += net_total[id];
              cpu_total[id] += node.stats.cpu(self[id]);
              cpu_total[node.parent] += cpu_total[id];
              if (--open[node.function] != 0) return;
              row.total += node.stats.total;
              row.net_total += net_total[id];
              row.cpu_total += cpu_total[id];
            });
}

// Pathless calls have no subtrees, so they take the tracer's and the processor's shares of pathless time as a
// whole.
void add_pathless(std::vector<FunctionAccount>& rows, const std::vector<PathlessCalls>& pathless) {
  double self = 0, net_self = 0, cpu = 0;
  for (const PathlessCalls& calls : pathless) {
    self += static_cast<double>(calls.self);
    net_self += static_cast<double>(calls.stats.net(calls.self));
    cpu += static_cast<double>(calls.stats.cpu(calls.self));
  }
  for (const PathlessCalls& calls : pathless) {
    FunctionAccount& row = rows[calls.callee];
    add_calls(row, calls.stats, calls.self);
    row.total += calls.outermost_total;
    if (self <= 0) continue;
    row.net_total += static_cast<uint64_t>(static_cast<double>(calls.outermost_total) * net_self / self);
    row.cpu_total += static_cast<uint64_t>(static_cast<double>(calls.outermost_total) * cpu / self);
  }
}

}  // namespace

std::vector<FunctionAccount> account_functions(const Profile& profile) {
  std::vector<FunctionAccount> rows(profile.functions.size());
  for (FunctionId id = 0; id < rows.size(); ++id) rows[id] = {.function = id, .min = UINT64_MAX};
  std::vector<uint32_t> open(rows.size());
  for (const Thread& thread : profile.threads) {
    add_tree(rows, open, thread.tree);
    add_pathless(rows, thread.pathless);
  }
  std::erase_if(rows, [&](const FunctionAccount& row) {
    return (row.count == 0 && row.total == 0) ||
           profile.functions[row.function].kind == Function::Kind::kPathless;
  });
  for (FunctionAccount& row : rows) {
    row.total = std::max(row.total, row.self);
    row.net_total = std::clamp(row.net_total, row.net_self, row.total);
    row.cpu_total = std::clamp(row.cpu_total, row.cpu, row.net_total);
    row.min = std::min(row.min, row.max);
    // A sample may hold only the long calls, and the shortest is no longer than the mean.
    if (row.sampled() && row.unfinished == 0) row.min = std::min(row.min, row.total / row.count);
    const auto percentile = [&](unsigned percent) {
      const bool known = row.function < profile.latencies.size();
      return std::clamp(known ? profile.latencies[row.function].percentile(percent) : 0, row.min, row.max);
    };
    row.p50 = percentile(50);
    row.p90 = percentile(90);
    row.p99 = percentile(99);
  }
  return rows;
}

void sort_hottest_first(std::vector<FunctionAccount>& rows, const FunctionTable& functions) {
  std::ranges::sort(rows, [&](const FunctionAccount& a, const FunctionAccount& b) {
    return std::tie(b.cpu, functions[a.function].name, functions[a.function].file) <
           std::tie(a.cpu, functions[b.function].name, functions[b.function].file);
  });
}

}  // namespace xraykit
