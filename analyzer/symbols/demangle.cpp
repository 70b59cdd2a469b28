#include "symbols/demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

namespace xraykit {
namespace {

std::string print(std::string_view symbol, int options) {
  std::string text;
  const auto append = [](const char* part, size_t size, void* to) {
    static_cast<std::string*>(to)->append(part, size);
  };
  const std::string mangled(symbol);
  const bool known =
      symbol.starts_with("_Z") && symbol.size() < 16384 &&
      cplus_demangle_v3_callback(mangled.c_str(), options | DMGL_NO_RECURSE_LIMIT, append, &text);
  for (size_t at = 0; (at = text.find("> >", at)) != text.npos;) text.erase(++at, 1);
  return known ? text : mangled;
}

}  // namespace

std::string demangle(std::string_view symbol) { return print(symbol, DMGL_PARAMS); }

std::string qualified_name(std::string_view symbol) { return without_abi_tags(print(symbol, DMGL_NO_OPTS)); }

std::string without_abi_tags(std::string name) {
  for (size_t at = 0; (at = name.find("[abi:", at)) != name.npos;)
    name.erase(at, std::min(name.find(']', at), name.size()) + 1 - at);
  return name;
}

}  // namespace xraykit
