#include "symbols/gnu_demangler.h"

#include <stdexcept>

#define HAVE_DECL_BASENAME 1  // Or the header declares its own.
#include <libiberty/demangle.h>

namespace xraykit {
namespace {

constexpr size_t kLongestSymbol = size_t{16} << 10;  // The parser takes stack for each character.
constexpr size_t kLongestName = size_t{1} << 20;     // Back-references can double a name at every step.

// The demangler owns nothing but its stack, so unwinding is a safe way to stop it.
void append(const char* part, size_t size, void* to) {
  if (static_cast<std::string*>(to)->append(part, size).size() > kLongestName)
    throw std::length_error("name");
}

}  // namespace

std::optional<std::string> gnu_demangle(const std::string& symbol, Demangled part) {
  if (symbol.size() > kLongestSymbol) return std::nullopt;
  const int options = DMGL_NO_RECURSE_LIMIT | (part == Demangled::kWhole ? DMGL_PARAMS : 0);
  try {
    std::string name;
    if (cplus_demangle_v3_callback(symbol.c_str(), options, append, &name) == 0) return std::nullopt;
    return name;
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

}  // namespace xraykit
