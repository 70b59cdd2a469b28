#pragma once

#include <deque>
#include <vector>

#include "analysis/profile_sum.h"
#include "model/run.h"

namespace xraykit {

// Makes a Run from its tests, one after another.
class RunBuilder {
 public:
  struct Added {
    const Test& test;                       // Described.
    std::vector<FunctionId> run_functions;  // By the profile's function.
    // The same, but none where the run describes that function otherwise, as an XRay log's id may differ.
    std::vector<std::optional<FunctionId>> stored_functions;
  };

  Added add(Test test, const Profile& profile);
  Run finish(Notes notes, std::optional<BuildTime> build) &&;

 private:
  ProfileSum sum_;
  std::deque<Test> tests_;
};

}  // namespace xraykit
