#include "write/dot/graph.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "write/dot/parts.h"

namespace xraykit {
namespace {

constexpr std::array<uint32_t, 9> kHeat = {0xFFF7EC, 0xFEE8C8, 0xFDD49E, 0xFDBB84, 0xFC8D59,
                                           0xEF6548, 0xD7301F, 0xB30000, 0x7F0000};

// By function: its XRay id where those tell all functions apart, else a number from 1. F0 is the root.
std::vector<uint32_t> vertex_numbers(const FunctionTable& functions) {
  std::vector<uint32_t> numbers;
  std::set<uint32_t> taken = {0};
  for (FunctionId id = 0; id < functions.size(); ++id) {
    numbers.push_back(static_cast<uint32_t>(functions[id].xray_id));
    taken.insert(numbers.back());
  }
  if (taken.size() <= numbers.size())
    for (FunctionId id = 0; id < numbers.size(); ++id) numbers[id] = id + 1;
  return numbers;
}

// Labels and colours for the edges, or for the vertices.
class Decorator {
 public:
  template <typename Items>
  Decorator(const Items& items, GraphStatistic label, GraphStatistic color, uint64_t ticks_per_second)
      : label_(label), color_(color), rate_(ticks_per_second) {
    for (const auto& item : items) largest_ = std::max(largest_, dot::value_of(item.latency, color, rate_));
  }

  std::string label(const Latency& latency) const {
    if (label_ == GraphStatistic::kNone) return "";
    if (label_ == GraphStatistic::kCount) return std::to_string(latency.count);
    return fmt::format("{:e}", dot::value_of(latency, label_, rate_));
  }

  std::string color_attribute(const Latency& latency) const {
    if (color_ == GraphStatistic::kNone) return "";
    const double share = largest_ > 0 ? dot::value_of(latency, color_, rate_) / largest_ : 0;
    return fmt::format(" color=\"{}\"", dot::color_at(kHeat, std::sqrt(share)));
  }

 private:
  GraphStatistic label_, color_;
  uint64_t rate_;
  double largest_ = 0;
};

}  // namespace

void write_graph(const CallGraph& graph, const GraphStyle& style, Output& out) {
  const bool records = style.vertex_label != GraphStatistic::kNone;
  const std::vector<uint32_t> numbers = vertex_numbers(graph.functions);
  out.write(records ? "digraph xray {\nnode [shape=record];\n" : "digraph xray {\n");

  const Decorator edges(graph.edges, style.edge_label, style.edge_color, graph.ticks_per_second);
  for (const CallGraph::Edge& edge : graph.edges)
    out.print("F{} -> F{} [label=\"{}\"{}];\n",
              edge.caller == CallGraph::kNoCaller ? 0 : numbers[edge.caller], numbers[edge.callee],
              edges.label(edge.latency), edges.color_attribute(edge.latency));

  const Decorator vertices(graph.vertices, style.vertex_label, style.vertex_color, graph.ticks_per_second);
  for (const CallGraph::Vertex& vertex : graph.vertices) {
    std::string label = dot::vertex_name(graph.functions[vertex.function], style.longest_name, records);
    if (records) label = fmt::format("{{{}|{}}}", label, vertices.label(vertex.latency));
    out.print("F{} [label=\"{}\"{}];\n", numbers[vertex.function], label,
              vertices.color_attribute(vertex.latency));
  }
  out.write("}\n");
}

}  // namespace xraykit
