#include "names/demangle.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "names/constraints.h"
#include "support/text.h"

namespace xraykit {
namespace {

// GNU counts from one. LLVM leaves the first unnumbered and counts the rest from zero.
std::string llvm_ordinal(std::string_view digits) {
  unsigned number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number < 2 ? "" : std::to_string(number - 2);
}

// "{lambda(int)#2}" becomes "'lambda0'(int)", "{unnamed type#1}" "'unnamed'", and "{parm#1}" "fp".
void respell_numbered(std::string& name) {
  std::string result;
  std::vector<size_t> open;
  for (const char c : name) {
    if (c == '{') open.push_back(result.size());
    result += c;
    if (c != '}' || open.empty()) continue;
    const size_t start = open.back(), hash = result.find_last_not_of("0123456789", result.size() - 2);
    open.pop_back();
    if (result[hash] != '#') continue;
    const std::string what = result.substr(start + 1, hash - start - 1),
                      ordinal = llvm_ordinal(&result[hash + 1]);
    if (what.starts_with("lambda"))
      result.replace(start, result.npos, "'lambda" + ordinal + "'" + what.substr(6));
    else if (what == "unnamed type")
      result.replace(start, result.npos, "'unnamed" + ordinal + "'");
    else if (what == "parm")
      result.replace(start, result.npos, "fp" + ordinal);
  }
  name = std::move(result);
}

std::string in_llvm_spelling(std::string name) {
  for (int pass = 0; pass < 2; ++pass) replace_all(name, "> >", ">>");  // Matches overlap.
  replace_all(name, "(decltype(nullptr))0", "nullptr");
  replace_all(name, "decltype(nullptr)", "std::nullptr_t");
  replace_all(name, "decltype (", "decltype(");
  replace_all(name, "< <", "<<");
  replace_all(name, "[friend]", "");
  if (!name.contains('{')) return name;
  respell_numbered(name);
  for (char digit = '1'; digit <= '9'; ++digit) replace_all(name, std::string("auto:") + digit, "auto");
  return name;
}

std::string print(std::string_view symbol, Demangled part) {
  std::string text(symbol);
  if (!symbol.starts_with("_Z")) return text;
  std::optional<std::string> name = gnu_demangle(text, part);
  // Later releases of libiberty read some constraints, and print them.
  if (!name || name->contains(" requires "))
    name = demangle_without_constraints(symbol, part).or_else([&] { return name; });
  return name ? in_llvm_spelling(std::move(*name)) : text;
}

}  // namespace

std::string demangle(std::string_view symbol) { return print(symbol, Demangled::kWhole); }

std::string demangle_type(std::string_view type) {
  constexpr std::string_view kLead = "typeinfo for ";
  const std::string name = demangle("_ZTI" + std::string(type));
  return name.starts_with(kLead) ? name.substr(kLead.size()) : std::string(type);
}

std::string qualified_name(std::string_view symbol) {
  return without_abi_tags(print(symbol, Demangled::kNameOnly));
}

std::string without_abi_tags(std::string name) {
  for (size_t at = 0; (at = name.find("[abi:", at)) != name.npos;)
    name.erase(at, std::min(name.find(']', at), name.size()) + 1 - at);
  // A module's name has dots, and a single colon before a partition.
  for (size_t at = 0; (at = name.find('@', at)) != name.npos;) {
    const size_t end = std::min(name.find_first_of("<>()[]*&, ", at), name.find("::", at));
    name.erase(at, end - at);
  }
  return name;
}

}  // namespace xraykit
