// How a test's or a function's cost differs between two runs, and which differences matter.
#pragma once

#include <cstdint>

namespace xraykit {

// One figure in the baselines and in the new run.
struct Figure {
  uint64_t before = 0;
  uint64_t after = 0;
  uint64_t least = 0, most = 0;  // Over several baselines. Both are zero for one.
  uint64_t slack = 0;            // How far from `before` it may lie by chance.

  double growth() const { return static_cast<double>(after) - static_cast<double>(before); }
  bool is_unsteady() const { return least != most; }

  // Its growth, or zero if that is too small to matter or may be chance.
  double real_growth() const;

  Figure operator+(const Figure& other) const {
    return {.before = before + other.before, .after = after + other.after, .slack = slack + other.slack};
  }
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
  Figure cpu;            // The part of that on a processor. The old one is scaled to the new run's machine.
  uint64_t tracer = 0;   // The estimated cost that was taken out of the new times.
  bool cpu_is_sampled = false;

  Figure all_calls() const { return calls + library_calls; }
  void add(const Change& part) {
    calls = calls + part.all_calls();
    time = time + part.time;
    cpu = cpu + part.cpu;
  }
  // Above zero for worse, below for better, zero for no change that noise would not explain.
  double weight(const NoiseFloor& floor) const;
};

}  // namespace xraykit
