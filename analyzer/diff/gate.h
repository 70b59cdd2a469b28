#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diff/function_changes.h"

namespace xraykit {

enum class Measure : uint8_t { kCalls, kTime };

struct Breach {
  std::string test;
  FunctionRef function;  // Null for the test as a whole.
  Measure measure = Measure::kCalls;
  Figure figure;
};

// How far, in percent, a test or one of its functions may grow.
struct Gate {
  std::optional<double> calls;
  std::optional<double> time;
  NoiseFloor floor;

  bool is_set() const { return calls || time; }
  // The limits as they are typed: "calls=5%, time=20%".
  std::string limits() const;
  std::vector<Breach> check(const std::string& test, const Change& whole,
                            std::span<const FunctionChange> functions) const;
};

// Each setting is "calls=5%", "time=20%", "min-calls=100" or "min-time=10ms", or several split by commas.
Gate parse_gate(std::span<const std::string> settings);

}  // namespace xraykit
