// Call graphs for Graphviz, laid out as llvm-xray's `graph` and `graph-diff` lay them out.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analysis/call_graph.h"
#include "support/output.h"

namespace xraykit {

enum class GraphStatistic : uint8_t { kNone, kCount, kMin, kMedian, kP90, kP99, kMax, kSum };
inline constexpr std::array<std::string_view, 8> kGraphStatisticNames = {"none", "count", "min", "med",
                                                                         "90p",  "99p",   "max", "sum"};

struct GraphStyle {
  GraphStatistic edge_label = GraphStatistic::kNone;
  GraphStatistic vertex_label = GraphStatistic::kNone;
  GraphStatistic edge_color = GraphStatistic::kNone;
  GraphStatistic vertex_color = GraphStatistic::kNone;
  size_t longest_name = 40;  // In bytes.
};

void write_graph(const CallGraph& graph, const GraphStyle& style, Output& out);

// How each statistic changed from `before` to `after`. Functions are matched by name.
void write_graph_diff(const CallGraph& before, const CallGraph& after, const GraphStyle& style, Output& out);

}  // namespace xraykit
