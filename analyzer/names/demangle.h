// C++ names, spelled as LLVM's tools spell them. Anything else comes back unchanged.
#pragma once

#include <string>
#include <string_view>

namespace xraykit {

// "int ns::Box<int>::get<long>(long) const".
std::string demangle(std::string_view symbol);

// As std::type_info::name() spells it: "St12out_of_range".
std::string demangle_type(std::string_view type);

// No return type, parameters or ABI tags: "ns::Box<int>::get<long>".
std::string qualified_name(std::string_view symbol);

// "name[abi:cxx11]" and "name@module" become "name".
std::string without_abi_tags(std::string name);

}  // namespace xraykit
