#pragma once

#include <vector>

#include "diff/change.h"
#include "model/profile.h"

namespace xraykit {

// The functions of two builds in one list. The new build's keep their ids.
struct MatchedFunctions {
  std::vector<FunctionRef> functions;
  std::vector<FunctionId> old_ids;  // By the old build's id.
  std::vector<FunctionId> new_ids;
};

// Matches by identity, then what is left by name, as when a file was moved or a checkout lay elsewhere.
MatchedFunctions match_functions(const FunctionTable& before, const FunctionTable& after);

struct FunctionChange : Change {
  FunctionRef function;
  FunctionRef source;  // The function whose loop made most of its extra calls, if it has any.
};

// Stands for all of its functions.
const FunctionRef& standard_library();

// A row for each function that ran on either side. Unless `unfold`, the standard library is part of its
// callers, and the test framework is left out. Every count is exact: if the callers of the standard library
// are only estimated, its calls are one row of their own.
std::vector<FunctionChange> compare_functions(const Profile& before, const Profile& after, bool unfold);

}  // namespace xraykit
