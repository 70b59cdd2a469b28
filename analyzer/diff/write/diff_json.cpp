#include <nlohmann/json.hpp>

#include "diff/write/writers.h"

namespace xraykit {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

Json figure_value(const Figure& figure) { return {{"old", figure.before}, {"new", figure.after}}; }

Json name_value(const FunctionRef& function) { return function ? Json(function->name) : Json(); }

Json limit_value(std::optional<double> percent) { return percent ? Json(*percent) : Json(); }

std::string_view direction_of(const Change& change, const NoiseFloor& floor) {
  const double weight = change.weight(floor);
  return weight > 0 ? "worse" : weight < 0 ? "better" : "same";
}

Json gate_value(const Comparison& comparison) {
  const Gate& gate = comparison.gate;
  if (!gate.is_set()) return {};
  Json breaches = Json::array();
  for (const Breach& breach : comparison.breaches)
    breaches.push_back({{"test", breach.test.empty() ? Json() : Json(breach.test)},
                        {"function", name_value(breach.function)},
                        {"measure", breach.measure == Measure::kCalls ? "calls"
                                    : breach.measure == Measure::kCpu ? "cpu_ns"
                                                                      : "net_ns"},
                        {"old", breach.figure.before},
                        {"new", breach.figure.after}});
  return {{"passed", comparison.breaches.empty()},
          {"calls_percent", limit_value(gate.calls)},
          {"time_percent", limit_value(gate.time)},
          {"cpu_percent", limit_value(gate.cpu)},
          {"machine_factor", comparison.machine_factor},
          {"min_calls", gate.floor.calls},
          {"min_time_ns", gate.floor.time},
          {"breaches", std::move(breaches)}};
}

}  // namespace

void write_diff_json(const Comparison& comparison, Output& out) {
  const NoiseFloor& floor = comparison.gate.floor;
  Json functions = Json::array(), tests = Json::array(), uncompared = Json::array();
  for (const FunctionChange& change : comparison.functions)
    functions.push_back({{"name", change.function->name},
                         {"file", change.function->file},
                         {"line", change.function->line},
                         {"change", direction_of(change, floor)},
                         {"calls", figure_value(change.calls)},
                         {"library_calls", figure_value(change.library_calls)},
                         {"net_self_ns", figure_value(change.time)},
                         {"cpu_ns", figure_value(change.cpu)},
                         {"more_calls_from", name_value(change.source)}});
  for (const TestChange& change : comparison.tests)
    tests.push_back({{"name", change.name},
                     {"change", direction_of(change, floor)},
                     {"calls", figure_value(change.calls)},
                     {"net_ns", figure_value(change.time)},
                     {"mostly_in", name_value(change.culprit)}});
  for (const UncomparedTest& test : comparison.uncompared)
    uncompared.push_back({{"name", test.name}, {"reason", test.reason}});
  Json unsteady = Json::array();
  for (const Unsteady& row : comparison.unsteady)
    unsteady.push_back({{"test", row.test},
                        {"function", row.function->name},
                        {"least", row.calls.least},
                        {"most", row.calls.most},
                        {"new", row.calls.after},
                        {"other_functions", row.others}});
  const Json json = {{"version", kVersion},
                     {"calls", figure_value(comparison.whole.calls)},
                     {"net_ns", figure_value(comparison.whole.time)},
                     {"functions", std::move(functions)},
                     {"tests", std::move(tests)},
                     {"baselines", comparison.baselines},
                     {"unsteady", std::move(unsteady)},
                     {"not_compared", std::move(uncompared)},
                     {"gate", gate_value(comparison)}};
  out.print("{}\n", json.dump(1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace xraykit
