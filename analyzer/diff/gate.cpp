#include "diff/gate.h"

#include <algorithm>
#include <sstream>

#include "analysis/library_folding.h"
#include "formats/quantity.h"
#include "names/name_glob.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

// A function takes the blame for any pause of the machine, so its floor also follows the test's length.
constexpr uint64_t kTestTimePerFunctionFloor = 20, kTestCpuPerFunctionFloor = 50;

bool exceeds(const Figure& figure, std::optional<double> percent, uint64_t floor) {
  return percent && figure.after > figure.before + figure.slack && figure.after - figure.before >= floor &&
         figure.growth() * 100 > *percent * static_cast<double>(figure.before);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && formats::is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && formats::is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void apply_setting(Gate& gate, std::string_view setting) {
  const size_t equals = std::min(setting.find('='), setting.size());
  const std::string_view value = setting.substr(std::min(equals + 1, setting.size()));
  const auto is = [&](std::string_view key) {
    return formats::equals_ignoring_case(trimmed(setting.substr(0, equals)), key);
  };
  const auto valid = [&](std::optional<uint64_t> number) {
    if (number) return *number;
    throw Error(
        "'{}' is not a limit; write it like calls=5%, cpu=25%, time=20%, min-calls=100 or min-time=10ms",
        printable(setting));
  };
  constexpr uint64_t kParts = 1'000'000;
  if (is("calls") || is("time") || is("cpu"))
    (is("calls") ? gate.calls
     : is("cpu") ? gate.cpu
                 : gate.time) =
        static_cast<double>(valid(formats::parse_quantity(value, {{"%", kParts}}))) / kParts;
  else if (is("min-calls"))
    gate.floor.calls = valid(formats::parse_quantity(value, {{"", 1}}));
  else
    gate.floor.time = valid(is("min-time") ? formats::parse_duration(value) : std::nullopt);
}

}  // namespace

std::string Gate::limits() const {
  std::string text;
  for (const auto& [name, limit] : {std::pair("calls", calls), {"cpu", cpu}, {"time", time}})
    if (limit) text += fmt::format("{}{}={}%", text.empty() ? "" : ", ", name, *limit);
  return text;
}

bool Gate::ignores(const Test& test) const {
  return std::ranges::any_of(ignored_tests, [&](const std::string& glob) {
    return matches_glob(glob, test.name) || (!test.case_of.empty() && matches_glob(glob, test.case_of));
  });
}

bool Gate::ignores(const Function& function) const {
  return std::ranges::any_of(ignored_functions,
                             [&](const std::string& glob) { return matches_glob(glob, function); });
}

uint64_t Gate::cpu_floor(uint64_t widest_range) const {
  constexpr uint64_t kMostFloors = 4;
  return std::max(floor.time, std::min(widest_range + widest_range / 2, kMostFloors * floor.time));
}

std::vector<Breach> Gate::check(const std::string& test, const Change& whole,
                                std::span<const FunctionChange> functions) const {
  std::vector<Breach> breaches;
  const auto check_one = [&](const Change& change, const FunctionRef& function, uint64_t time_floor,
                             uint64_t cpu_floor) {
    if (exceeds(change.calls, calls, floor.calls))
      breaches.push_back({test, function, Measure::kCalls, change.calls});
    else if (exceeds(change.all_calls(), calls, floor.calls))
      breaches.push_back({test, function, Measure::kCalls, change.all_calls()});
    if (exceeds(change.cpu, cpu, cpu_floor)) breaches.push_back({test, function, Measure::kCpu, change.cpu});
    if (exceeds(change.time, time, time_floor))
      breaches.push_back({test, function, Measure::kTime, change.time});
  };
  uint64_t widest = 0;
  for (const FunctionChange& change : functions)
    widest = std::max(widest, change.cpu.most - change.cpu.least);
  // A function with no earlier calls may be a renamed one, so it counts only in the test's total.
  for (const FunctionChange& change : functions)
    if (change.calls.before != 0 && !is_library(*change.function))
      check_one(change, change.function, std::max(floor.time, whole.time.before / kTestTimePerFunctionFloor),
                std::max(cpu_floor(widest), whole.cpu.before / kTestCpuPerFunctionFloor));
  check_one(whole, nullptr, floor.time, floor.time);
  return breaches;
}

Gate parse_gate(const GateSettings& settings) {
  Gate gate = {.ignored_tests = settings.ignored_tests, .ignored_functions = settings.ignored_functions};
  for (const std::string& list : settings.limits) {
    std::istringstream words(list + ',');
    for (std::string setting; std::getline(words, setting, ',');) apply_setting(gate, setting);
  }
  if (!gate.is_set() && !settings.limits.empty())
    throw Error("the gate has no limit; add one like calls=5% or time=20%");
  return gate;
}

}  // namespace xraykit
