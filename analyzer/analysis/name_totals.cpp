#include "analysis/name_totals.h"

#include <algorithm>
#include <tuple>

namespace xraykit {
namespace {

void add_clamped(uint64_t& value, int64_t change) {
  const auto size = static_cast<uint64_t>(change < 0 ? -change : change);
  value = change < 0 ? value - std::min(value, size) : value + size;
}

}  // namespace

void sort_totals(std::vector<NameTotal>& totals) {
  std::ranges::sort(totals, [](const NameTotal& a, const NameTotal& b) {
    return std::tie(b.total_ns, a.name) < std::tie(a.total_ns, b.name);
  });
}

std::vector<NameTotal> totals_by_name(const Profile& profile) {
  std::vector<NameTotal> rows;
  tsl::robin_map<std::string_view, size_t> row_by_name;
  const auto row_named = [&](const std::string& name) {
    const auto [entry, added] = row_by_name.try_emplace(name, rows.size());
    if (added) rows.push_back({.name = name});
    return entry->second;
  };
  std::vector<size_t> row_of;
  for (FunctionId id = 0; id < profile.functions.size(); ++id)
    row_of.push_back(row_named(profile.functions[id].name));

  std::vector<uint32_t> open(rows.size());
  for (const Thread& thread : profile.threads) {
    const auto enter = [&](NodeId id) {
      const CallTree::Node& node = thread.tree[id];
      NameTotal& row = rows[row_of[node.function]];
      const bool outermost = open[row_of[node.function]]++ == 0;
      if (profile.functions[node.function].kind == Function::Kind::kPathless) return;
      (outermost ? row.count : row.nested) += node.stats.count;
      if (outermost) row.total_ns += to_nanoseconds(node.stats.total, profile.ticks_per_second);
    };
    thread.tree.walk(enter, [&](NodeId id) { --open[row_of[thread.tree[id].function]]; });
    for (const PathlessCalls& calls : thread.pathless) {
      NameTotal& row = rows[row_of[calls.callee]];
      (calls.outermost_total != 0 ? row.count : row.nested) += calls.stats.count;
      row.total_ns += to_nanoseconds(calls.outermost_total, profile.ticks_per_second);
    }
  }
  for (const UnlistedCalls& calls : profile.unlisted) {
    NameTotal& row = rows[row_named(calls.name)];
    add_clamped(row.count, calls.count);
    add_clamped(row.total_ns, calls.total_ns);
  }
  std::erase_if(rows, [](const NameTotal& row) { return row.count == 0 && row.total_ns == 0; });
  sort_totals(rows);
  return rows;
}

}  // namespace xraykit
