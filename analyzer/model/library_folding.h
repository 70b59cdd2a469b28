// Folds the standard library and test frameworks into the project code that called them.
#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// Whether the function belongs to the C or C++ standard library, a test framework or xraykit. Its source
// file decides, so a project's own std::hash is the project's; without one, its namespace does.
bool is_library(const Function& function);

// is_library() of each function, by id.
std::vector<bool> library_functions(const FunctionTable& functions);

// A library call's time and tracer cost become its caller's own, and the callbacks it made become its
// caller's callees. A top-level library call has no caller, so it stays and takes in those below it.
CallTree fold_library(const CallTree& tree, const std::vector<bool>& library);

// The same for a timeline or an open stack.
std::vector<Span> fold_library(std::span<const Span> spans, const std::vector<bool>& library);

// Folds every thread. Counts and total times of project functions do not change.
void fold_library(Profile& profile);
void fold_library(Profile& profile, const std::vector<bool>& library);

}  // namespace xraykit
