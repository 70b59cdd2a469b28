#pragma once

#include <span>
#include <string>

#include "model/profile.h"
#include "write/view.h"

namespace xraykit {

// An open stack as a line that wraps, innermost first: "step x900 at src/vm.c:40 <- run <- main".
// Of a library's frames it keeps the one that the project called.
std::string stack_line(std::span<const Span> calls, const FunctionTable& functions, const ViewOptions& view);

}  // namespace xraykit
