#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diff/function_changes.h"
#include "model/run.h"
#include "support/words.h"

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
  // The least growth of CPU time that counts. What has moved one figure in the baselines, such as a stall of
  // the machine, may strike its neighbour next, so the widest range among them raises this, within bounds.
  uint64_t cpu_floor(uint64_t widest_range) const;
  std::vector<Breach> check(const std::string& test, const Change& whole,
                            std::span<const FunctionChange> functions) const;
};

// A gate as the user typed it.
struct GateSettings {
  // Each is "calls=5%", "cpu=25%", "time=20%", "min-calls=100" or "min-time=10ms", or several split by
  // commas.
  Words limits;
  Words ignored_tests, ignored_functions;
};

Gate parse_gate(const GateSettings& settings);

}  // namespace xraykit
