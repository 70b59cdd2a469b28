// `graph` and `graph-diff`.
#include "write/dot/graph.h"

#include "cli/trace_options.h"
#include "support/error.h"

namespace xraykit {
namespace {

Option statistic_option(std::string name, std::string letter, std::string help) {
  return {std::move(name),
          {std::move(letter)},
          "STATISTIC",
          std::move(help),
          {kGraphStatisticNames.begin(), kGraphStatisticNames.end()}};
}

// The two commands spell their colour options differently.
GraphStyle style_of(const Arguments& arguments, std::string_view edge_color, std::string_view vertex_color) {
  const auto statistic = [&](std::string_view name) {
    return chosen<GraphStatistic>(arguments, name, kGraphStatisticNames);
  };
  return {statistic("edge-label"), statistic("vertex-label"), statistic(edge_color), statistic(vertex_color)};
}

CallGraph load_graph(const Arguments& arguments, TraceInputs& inputs, const GraphStyle& style) {
  CallGraph graph;
  if (has_view_options(arguments)) {
    Profile profile = inputs.load_profile();
    apply_view_options(arguments, profile);
    graph = call_graph(profile);
  } else {
    graph = inputs.load_call_graph();
  }
  const auto is_percentile = [](GraphStatistic shown) {
    return shown >= GraphStatistic::kMedian && shown <= GraphStatistic::kP99;
  };
  if ((has_view_options(arguments) || !inputs.are_event_logs()) &&
      (is_percentile(style.edge_label) || is_percentile(style.edge_color)))
    graph.notes.add(
        {"edge_percentiles", "an edge's percentiles are estimated from all the calls of its callee"});
  print_notes(graph.notes);
  if (graph.edges.empty()) print_notice(inputs.no_calls_message());
  return graph;
}

int run_graph(const Arguments& arguments) {
  const GraphStyle style = style_of(arguments, "color-edges", "color-vertices");
  TraceInputs inputs(arguments.operands, load_options(arguments));
  Output out(output_path(arguments, inputs));
  write_graph(load_graph(arguments, inputs, style), style, out);
  out.commit();
  return 0;
}

// `side` is "1" or "2". Its own options override the shared ones.
LoadOptions side_options(const Arguments& arguments, const std::string& side) {
  LoadOptions options = load_options(arguments);
  if (arguments.has("instr-map-" + side)) options.instr_maps.clear();
  for (const Arguments::Given& map : arguments.all("instr-map-" + side))
    options.instr_maps.emplace_back(map.value);
  options.keep_going = arguments.flag("keep-going-" + side, options.keep_going);
  return options;
}

int run_graph_diff(const Arguments& arguments) {
  GraphStyle style = style_of(arguments, "edge-color", "vertex-color");
  style.longest_name = static_cast<size_t>(arguments.integer("vertex-label-trun", 40));
  TraceInputs first({arguments.operands[0]}, side_options(arguments, "1"));
  TraceInputs second({arguments.operands[1]}, side_options(arguments, "2"));
  output_path(arguments, first);
  Output out(output_path(arguments, second));
  const CallGraph before = load_graph(arguments, first, style);
  write_graph_diff(before, load_graph(arguments, second, style), style, out);
  out.commit();
  return 0;
}

}  // namespace

Command graph_command() {
  return {
      .name = "graph",
      .summary = "Draw the call graph, for Graphviz",
      .operands = "INPUT...",
      .least_operands = 1,
      .options = with_view_options({
          statistic_option("edge-label", "e", "What labels each edge."),
          statistic_option("vertex-label", "v", "What labels each function."),
          statistic_option("color-edges", "c", "What colours each edge."),
          statistic_option("color-vertices", "b", "What colours each function."),
          instr_map_option(),
          output_option(),
          keep_going_option(),
          deduce_sibling_calls_option(),
      }),
      .examples =
          {"xraykit graph recordings/ -e count -c sum --short-names --fold-libraries | dot -Tsvg > calls.svg",
           "xraykit graph xray-log.prog.a1B2c3 -m prog -v sum -b sum -o calls.dot"},
      .run = run_graph,
  };
}

Command graph_diff_command() {
  std::vector<Option> options = {
      statistic_option("edge-label", "e", "Whose change labels each edge."),
      statistic_option("vertex-label", "v", "Whose change labels each function."),
      statistic_option("edge-color", "c", "Whose change colours and widens each edge."),
      statistic_option("vertex-color", "b", "Whose change colours each function."),
      {"vertex-label-trun", {"t"}, "N", "Cut names at N bytes (default 40)."},
      instr_map_option(),
      output_option(),
      keep_going_option(),
      deduce_sibling_calls_option(),
  };
  for (const std::string side : {"1", "2"}) {
    const std::string help = " for input " + side + " alone.";
    options.push_back({"instr-map-" + side, {"m" + side}, "FILE", "As --instr_map," + help});
    options.push_back({"keep-going-" + side, {"k" + side}, "", "As --keep-going," + help});
    options.push_back(
        {"deduce-sibling-calls-" + side, {"d" + side}, "", "As --deduce-sibling-calls," + help});
  }
  return {
      .name = "graph-diff",
      .summary = "Draw how the call graph changed between two runs, for Graphviz",
      .operands = "INPUT1 INPUT2",
      .least_operands = 2,
      .most_operands = 2,
      .options = with_view_options(std::move(options)),
      .examples = {"xraykit graph-diff before/ after/ -e count -c count | dot -Tsvg > change.svg",
                   "xraykit graph-diff old.log new.log -m1 old/prog -m2 new/prog -v sum -b sum"},
      .run = run_graph_diff,
  };
}

}  // namespace xraykit
