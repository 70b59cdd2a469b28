#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace xraykit {

// A percentage on one line of stderr, if that is a terminal and the job lasts long enough to wonder about.
class Progress {
 public:
  Progress(std::string label, size_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance_to(size_t step);

 private:
  std::string label_;
  size_t steps_;
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace xraykit
