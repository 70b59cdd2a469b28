#include "model/template_family.h"

#include <algorithm>

namespace xraykit {
namespace {

// The length of the operator symbol at `at`, or 0 if the '<' there opens a list.
size_t operator_length(std::string_view name, size_t at) {
  if (!name.substr(0, at).ends_with("operator")) return 0;
  const std::string_view rest = name.substr(at);
  if (rest.starts_with("<=>") || rest.starts_with("<<=")) return 3;
  if (rest.starts_with("<=") || rest == "<<" || rest.starts_with("<<<") || rest.starts_with("<< ") ||
      rest.starts_with("<<("))
    return 2;
  return 1;  // "operator<<int>" is operator< for an int.
}

// Just past the '>' that closes the list at `at`. Within parentheses, angle brackets may be comparisons.
size_t end_of_list(std::string_view name, size_t at) {
  for (int angles = 0, parentheses = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (c > '>') continue;  // Letters.
    parentheses += (c == '(') - (c == ')');
    if (parentheses != 0) continue;
    if (c == '<') ++angles;
    if (c == '>' && name[at - 1] != '-' && --angles == 0) return at + 1;
  }
  return name.size();
}

}  // namespace

std::string template_family(std::string_view name, std::string_view filler) {
  std::string family;
  append_template_family(family, name, filler);
  return family;
}

void append_template_family(std::string& to, std::string_view name, std::string_view filler) {
  for (size_t at = 0; at < name.size();) {
    const size_t angle = std::min(name.find('<', at), name.size());
    const size_t symbol = angle < name.size() ? operator_length(name, angle) : 0;
    to += name.substr(at, angle + symbol - at);
    at = angle + symbol;
    if (symbol != 0 || at == name.size()) continue;
    to += filler;
    at = end_of_list(name, at);
  }
}

}  // namespace xraykit
