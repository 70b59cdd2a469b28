#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "model/profile_sum.h"
#include "model/run.h"

namespace xraykit {

// Makes a Run from tests that arrive in any order, from any thread.
class RunBuilder {
 public:
  // A test's place in the run: its number, then 0 for the test itself or 1 and up for its cases.
  using Position = std::pair<size_t, size_t>;

  struct Added {
    const Test& test;                       // Described.
    std::vector<FunctionId> run_functions;  // By the profile's function.
  };

  Added add(Position position, Test test, const Profile& profile);
  Run finish(Notes notes, std::optional<BuildTime> build) &&;

 private:
  std::mutex mutex_;
  ProfileSum sum_;
  std::map<Position, Test> tests_;
};

}  // namespace xraykit
