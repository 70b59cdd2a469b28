// How a test's or a function's cost differs between two runs, and which differences matter.
#pragma once

#include <cstdint>

namespace xraykit {

// One figure in both runs.
struct Figure {
  uint64_t before = 0;
  uint64_t after = 0;

  double growth() const { return static_cast<double>(after) - static_cast<double>(before); }
  Figure operator+(const Figure& other) const { return {before + other.before, after + other.after}; }
};

// Growth up to these sizes fails no gate and lifts nothing to the top of a list.
struct NoiseFloor {
  uint64_t calls = 100;
  uint64_t time = 10'000'000;
};

struct Change {
  Figure calls;
  Figure library_calls;  // Those folded into a function, besides its own.
  Figure time;           // Net of the tracer's cost. A function's is self time, with what was folded into it.

  Figure all_calls() const { return calls + library_calls; }
  void add(const Change& part) {
    calls = calls + part.all_calls();
    time = time + part.time;
  }
  // Above zero for worse, below for better, zero for no change that noise would not explain.
  double weight(const NoiseFloor& floor) const;
};

}  // namespace xraykit
