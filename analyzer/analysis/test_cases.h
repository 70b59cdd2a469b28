// Splits the profile of a binary that ran many test cases, case by case.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace xraykit {

struct TestCase {
  std::string name;
  uint64_t duration = 0;
  Profile profile;
};

// Moves each case's calls out of `profile`, in the order in which the cases ran; with fewer than two cases
// it does nothing. A case takes the paths under its span, and the threads and child processes that lived
// within it. Its callers stay above it with a count of zero, so the parts add up to exactly what was there.
//
// Histograms are per function and cannot be split. `profile` keeps them whole, and each case borrows the
// stretch between its own shortest and longest call: leave those out of any sum.
std::vector<TestCase> split_test_cases(Profile& profile);

}  // namespace xraykit
