#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diff/function_changes.h"
#include "model/run.h"

namespace xraykit {

enum class Measure : uint8_t { kCalls, kTime, kCpu };

struct Breach {
  std::string test;      // Empty for the sum of all tests.
  FunctionRef function;  // Null for the test as a whole.
  Measure measure = Measure::kCalls;
  Figure figure;
};

// How far, in percent, a test or one of its functions may grow.
struct Gate {
  std::optional<double> calls;
  std::optional<double> time;
  std::optional<double> cpu;
  NoiseFloor floor;
  std::vector<std::string> ignored_tests, ignored_functions;  // Globs.

  bool is_set() const { return calls || time || cpu; }

  bool ignores(const Test& test) const;
  bool ignores(const Function& function) const;
  // The limits as they are typed: "calls=5%, time=20%".
  std::string limits() const;
  std::vector<Breach> check(const std::string& test, const Change& whole,
                            std::span<const FunctionChange> functions) const;
};

// Each setting is "calls=5%", "cpu=25%", "time=20%", "min-calls=100", "min-time=10ms", "ignore-test=GLOB" or
// "ignore-function=GLOB", or several split by commas.
Gate parse_gate(std::span<const std::string> settings);

}  // namespace xraykit
