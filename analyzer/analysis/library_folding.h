// Folds the standard library and test frameworks into the project code that called them.
#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace xraykit {

enum class Origin : uint8_t { kProject, kStandardLibrary, kTestFramework };  // xraykit counts as a framework.

// The source file decides, so a project's own std::hash is the project's; without one, the namespace does.
Origin origin_of(const Function& function);
std::vector<Origin> origins_of(const FunctionTable& functions);

// Whether the function is not the project's.
bool is_library(const Function& function);

// Whether the compiler wrote it, to initialise variables.
bool is_static_initializer(const Function& function);

// is_library() of each function, by id.
std::vector<bool> library_functions(const FunctionTable& functions);

// For each node, the one that it is charged to: itself, or for a library call the nearest caller that is
// none. A top-level library call has no caller, so it is its own owner, and that of the library calls below
// it.
std::vector<NodeId> find_owners(const CallTree& tree, const std::vector<bool>& library);

// A library call's time and tracer cost become its caller's own, and the callbacks it made become its
// caller's callees.
CallTree fold_library(const CallTree& tree, const std::vector<bool>& library);

// The same for a timeline or an open stack.
std::vector<Span> fold_library(std::span<const Span> spans, const std::vector<bool>& library);

// Folds every thread. Counts and total times of project functions do not change.
void fold_library(Profile& profile);
void fold_library(Profile& profile, const std::vector<bool>& library);

// GCC adds these to the project's file, and calls them when a contract is violated.
bool is_contract_helper(std::string_view name);

}  // namespace xraykit
