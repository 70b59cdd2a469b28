// The text of a Chrome trace, in the shape that Perfetto, chrome://tracing and speedscope all accept:
// X events, parents first, microseconds with three decimals, and no arguments on calls.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"
#include "support/output.h"

namespace xraykit::trace_event {

// Turns moments into nanoseconds since the start of the run, keeping their order.
class RunClock {
 public:
  RunClock(uint64_t ticks_per_second, uint64_t start);

  uint64_t operator()(uint64_t moment) const {
    const __uint128_t scaled = __uint128_t{moment - std::min(moment, start_)} * scale_;
    return static_cast<uint64_t>((scaled + (__uint128_t{1} << (shift_ - 1))) >> shift_);
  }

 private:
  uint64_t start_;
  uint64_t scale_ = 0;  // Nanoseconds in a tick, times 2^shift_.
  unsigned shift_ = 63;
};

// Moves the edges of one thread's calls by a nanosecond where a viewer would otherwise nest them wrongly.
class Nesting {
 public:
  // Takes calls in nanoseconds, parents first, and returns the start and end to show.
  std::pair<uint64_t, uint64_t> place(uint64_t start, uint64_t end, size_t depth);

 private:
  struct Placed {
    uint64_t start, end;
  };

  std::vector<Placed> path_;  // The latest call at each depth.
};

// Writes the file's opening and the names of the `shown` threads and their processes. Returns, for each
// thread, the members that put an event on its row.
std::vector<std::string> write_opening(const Profile& profile, const std::vector<bool>& shown, Output& out);

// `name` is a JSON string, and times are nanoseconds.
void append_call(std::string& text, std::string_view row, std::string_view name, uint64_t start,
                 uint64_t end);
void append_mark(std::string& text, std::string_view row, std::string_view name, uint64_t time);

void write_closing(const Notes& notes, Output& out);

// Says so if a viewer will not cope with a trace of this size.
void note_viewer_limits(uint64_t events, uint32_t depth, Notes& notes);

}  // namespace xraykit::trace_event
