// Names for people. Machine formats keep Function::name whole.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/profile.h"

namespace xraykit {

// A demangled name without its return type, qualifiers, ABI tags, inline and anonymous namespaces or default
// template arguments. Lists that are still long become "...": "std::vector<int>::insert<...>(...)".
// Text that is no C++ name comes back as it is. The result may still need printable().
std::string short_name(std::string_view demangled);

// What all instantiations of a template share, "std::vector<...>::insert<...>". Empty for other functions.
std::string group_name(std::string_view demangled);

// The same for a function of any kind: what a program or a compiler named is left alone.
std::string short_name(const Function& function);
std::string group_name(const Function& function);

enum class NameStyle : uint8_t {
  kUsual,  // Short, except that functions from XRay logs are spelt as llvm-xray spells them.
  kFull,
};

// The function's name as one line that is safe on a terminal.
std::string printed_name(const Function& function, NameStyle style);

// Gives every function its short name. Functions stay apart even where their short names are equal.
void shorten_names(Profile& profile);

// Makes one function, named by group_name(), of each template's instantiations.
void group_instantiations(Profile& profile);

}  // namespace xraykit
