#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "write/dot/graph.h"
#include "write/dot/parts.h"

namespace xraykit {
namespace {

constexpr std::array<uint32_t, 11> kChange = {0x8E0152, 0xC51B7D, 0xDE77AE, 0xF1B6DA, 0xFDE0EF, 0xF7F7F7,
                                              0xE6F5D0, 0xB8E186, 0x7FBC41, 0x4D9221, 0x276419};

// A vertex or an edge, in the first graph and in the second.
struct Pair {
  std::array<const Latency*, 2> latencies = {};
};

// The two graphs laid over each other. Vertex 0 is the root.
class Overlay {
 public:
  Overlay(const CallGraph& before, const CallGraph& after)
      : rates_{before.ticks_per_second, after.ticks_per_second} {
    for (const CallGraph* graph : {&before, &after}) find_shared_names(*graph);
    add(before, 0);
    add(after, 1);
  }

  // second / first - 1, for what is in both.
  std::optional<double> change(const Pair& pair, GraphStatistic statistic) const {
    if (!pair.latencies[0] || !pair.latencies[1] || statistic == GraphStatistic::kNone) return std::nullopt;
    const double first = dot::value_of(*pair.latencies[0], statistic, rates_[0]);
    const double second = dot::value_of(*pair.latencies[1], statistic, rates_[1]);
    return first == second ? 0 : second / first - 1;
  }

  std::string label(const Pair& pair, GraphStatistic statistic) const {
    const std::optional<double> ratio = change(pair, statistic);
    return !ratio ? "" : std::isinf(*ratio) ? "INF" : fmt::format("{:.2f}%", *ratio * 100);
  }

  std::string color(const Pair& pair, GraphStatistic statistic) const {
    if (!pair.latencies[1]) return "#FF0000";
    if (!pair.latencies[0]) return "#00FF00";
    const std::optional<double> ratio = change(pair, statistic);
    return ratio ? dot::color_at(kChange, (*ratio + 1) / 2) : "black";
  }

  std::vector<FunctionRef> functions = {named_function("F0", Function::Kind::kCode)};
  std::vector<Pair> vertices = std::vector<Pair>(1);
  std::map<std::pair<size_t, size_t>, Pair> edges;

 private:
  void find_shared_names(const CallGraph& graph) {
    std::map<std::string_view, size_t> counts;
    for (const CallGraph::Vertex& vertex : graph.vertices) {
      const std::string& name = graph.functions[vertex.function].name;
      is_shared_[name] |= ++counts[name] > 1;
    }
  }

  // Static functions of one name are told apart by their files, and any that are still alike by their
  // symbols.
  size_t vertex_of(const FunctionRef& described) {
    const Function& function = *described;
    const bool shared = is_shared_[function.name];
    const std::string file = shared ? function.file.substr(function.file.rfind('/') + 1) : "";
    const auto [entry, added] =
        numbers_.try_emplace({function.name, file, shared ? function.symbol : ""}, functions.size());
    if (added) {
      functions.push_back(described);
      vertices.emplace_back();
    }
    return entry->second;
  }

  void add(const CallGraph& graph, size_t side) {
    std::vector<size_t> numbers(graph.functions.size());
    for (const CallGraph::Vertex& vertex : graph.vertices) {
      numbers[vertex.function] = vertex_of(graph.functions.ref(vertex.function));
      vertices[numbers[vertex.function]].latencies[side] = &vertex.latency;
    }
    for (const CallGraph::Edge& edge : graph.edges)
      edges[{edge.caller == CallGraph::kNoCaller ? 0 : numbers[edge.caller], numbers[edge.callee]}]
          .latencies[side] = &edge.latency;
  }

  std::array<uint64_t, 2> rates_;
  std::map<std::string_view, bool> is_shared_;
  std::map<std::array<std::string, 3>, size_t> numbers_;
};

double pen_width(std::optional<double> change) {
  constexpr double kFromNothing = 10;
  return std::isinf(change.value_or(0)) ? kFromNothing : std::max(1.0, change.value_or(0));
}

}  // namespace

void write_graph_diff(const CallGraph& before, const CallGraph& after, const GraphStyle& style, Output& out) {
  // Graphviz refuses a string past 16 KB, and each byte of a name can become five.
  constexpr size_t kLongestTooltipName = 1500;
  const Overlay overlay(before, after);
  const bool records = style.vertex_label != GraphStatistic::kNone;
  out.write(records ? "digraph xrayDiff {\nnode [shape=record]\n" : "digraph xrayDiff {\n");
  for (const auto& [ends, edge] : overlay.edges)
    out.print(
        "F{0} -> F{1} [tooltip=\"{2} -> {3}\" label=\"{4}\" color=\"{5}\" labelfontcolor=\"{5}\" "
        "penwidth={6:.2f}]\n",
        ends.first, ends.second,
        dot::escaped(overlay.functions[ends.first]->name, kLongestTooltipName, false),
        dot::escaped(overlay.functions[ends.second]->name, kLongestTooltipName, false),
        overlay.label(edge, style.edge_label), overlay.color(edge, style.edge_color),
        pen_width(overlay.change(edge, style.edge_color)));

  out.write("F0 [label=\"F0\"]\n");
  for (size_t number = 1; number < overlay.vertices.size(); ++number) {
    const Pair& vertex = overlay.vertices[number];
    std::string label = dot::vertex_name(*overlay.functions[number], style.longest_name, records);
    if (const std::string change = overlay.label(vertex, style.vertex_label); !change.empty())
      label = fmt::format("{{{}|{}}}", label, change);
    out.print("F{} [label=\"{}\" color=\"{}\"]\n", number, label, overlay.color(vertex, style.vertex_color));
  }
  out.write("}\n");
}

}  // namespace xraykit
