#include "build_trace/header_costs.h"

#include <algorithm>
#include <tuple>

namespace xraykit {
namespace {

constexpr size_t kChainsShown = 5;

bool is_system_header(std::string_view path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/local/include/");
}

}  // namespace

FunctionId HeaderCosts::intern(const std::string& spelling) {
  if (const auto known = by_spelling_.find(spelling); known != by_spelling_.end()) return known->second;
  return by_spelling_[spelling] =
             headers_.intern(named_function(paths_.shorten(spelling), Function::Kind::kSpan));
}

void HeaderCosts::add(std::span<const TraceDigest::Include> includes,
                      const std::filesystem::path& directory) {
  std::vector<NodeId> chain = {CallTree::kRoot};
  std::string spelling;
  for (const TraceDigest::Include& include : includes) {
    spelling.clear();
    if (!include.path.starts_with('/') && !directory.empty()) spelling.append(directory.native()).append("/");
    spelling += include.path;
    chain.resize(include.depth + 1);
    chain.push_back(chains_.child(chain.back(), intern(spelling)));
    chains_[chain.back()].stats += {.count = 1, .total = include.time};
  }
}

std::vector<BuildSummary::Chain> HeaderCosts::chains_of(std::vector<NodeId> nodes) const {
  std::vector<BuildSummary::Chain> chains;
  const auto cost = [&](NodeId id) { return std::pair(chains_[id].stats.total, chains_[id].stats.count); };
  std::ranges::sort(nodes, std::greater(), cost);
  for (const NodeId id : nodes) {
    // Those that tie with the last are kept for now: nodes are numbered in the order that threads ran.
    if (chains.size() >= kChainsShown && cost(id) != cost(nodes[kChainsShown - 1])) break;
    chains.push_back({.count = chains_[id].stats.count, .total = chains_[id].stats.total});
    for (const FunctionId header : chains_.expand_path(chains_[id].parent))
      chains.back().via.push_back(headers_[header].name);
    std::ranges::reverse(chains.back().via);
  }
  std::ranges::sort(chains, [](const auto& a, const auto& b) {
    return std::tie(b.total, b.count, a.via) < std::tie(a.total, a.count, b.via);
  });
  chains.resize(std::min(chains.size(), kChainsShown));
  return chains;
}

std::vector<BuildSummary::Header> HeaderCosts::costliest(size_t places) const {
  struct Sum {
    uint64_t count = 0, total = 0;
    uint32_t open = 0;
    bool wanted = false;
    std::vector<NodeId> nodes;
  };
  std::vector<Sum> sums(headers_.size());
  const auto enter = [&](NodeId id) {
    const CallTree::Node& node = chains_[id];
    Sum& sum = sums[node.function];
    sum.count += node.stats.count;
    if (sum.open++ == 0) sum.total += node.stats.total;
    sum.wanted |=
        node.parent == CallTree::kRoot || !is_system_header(headers_[chains_[node.parent].function].name);
    sum.nodes.push_back(id);
  };
  chains_.walk(enter, [&](NodeId id) { --sums[chains_[id].function].open; });

  std::vector<FunctionId> order;
  for (FunctionId id = 0; id < sums.size(); ++id)
    if (sums[id].wanted) order.push_back(id);
  std::ranges::sort(order, [&](FunctionId a, FunctionId b) {
    return std::tie(sums[b].total, headers_[a].name) < std::tie(sums[a].total, headers_[b].name);
  });
  order.resize(std::min(order.size(), places));

  std::vector<BuildSummary::Header> rows;
  for (const FunctionId id : order) {
    rows.push_back({{headers_[id].name, sums[id].count, sums[id].total}, chains_of(sums[id].nodes)});
    rows.back().more_chains = sums[id].nodes.size() - rows.back().chains.size();
  }
  return rows;
}

}  // namespace xraykit
