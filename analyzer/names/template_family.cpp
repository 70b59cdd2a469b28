#include "names/template_family.h"

#include <algorithm>

#include "names/name_pieces.h"

namespace xraykit {

std::string template_family(std::string_view name, std::string_view filler) {
  std::string family;
  append_template_family(family, name, filler);
  return family;
}

void append_template_family(std::string& to, std::string_view name, std::string_view filler) {
  for (size_t at = 0; at < name.size();) {
    const size_t angle = std::min(name.find('<', at), name.size());
    const bool is_operator = name.substr(0, angle).ends_with("operator");
    const size_t symbol = is_operator ? operator_symbol_length(name.substr(angle)) : 0;
    to += name.substr(at, angle + symbol - at);
    at = angle + symbol;
    if (symbol != 0 || at == name.size()) continue;
    to += filler;
    at = end_of_group(name, at);
  }
}

}  // namespace xraykit
