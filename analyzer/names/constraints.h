#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "names/gnu_demangler.h"

namespace xraykit {

// Since version 18, clang mangles the constraints of templates, and the declarations of some template
// parameters, as in `std::enable_if_t<...> = 0`. Libiberty reads neither; this reads such a symbol without
// them.
std::optional<std::string> demangle_without_constraints(std::string_view symbol, Demangled part);

}  // namespace xraykit
