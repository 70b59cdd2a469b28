#pragma once

#include <string>
#include <string_view>

namespace xraykit {

// A qualified name with `filler` in the place of each outermost list of template arguments:
// "std::vector<...>::insert<...>". One quick pass, as a build names millions of instantiations.
std::string template_family(std::string_view name, std::string_view filler = "<...>");
void append_template_family(std::string& to, std::string_view name, std::string_view filler = "<...>");

}  // namespace xraykit
