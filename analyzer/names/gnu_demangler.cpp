#include "names/gnu_demangler.h"

#include <stdexcept>

// From libiberty's demangle.h, which only some distributions install.
extern "C" int cplus_demangle_v3_callback(const char* symbol, int options,
                                          void (*take)(const char*, size_t, void*), void* data);

namespace xraykit {
namespace {

constexpr int kWithParameters = 1 << 0, kNoRecursionLimit = 1 << 18;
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
  const int options = kNoRecursionLimit | (part == Demangled::kWhole ? kWithParameters : 0);
  try {
    std::string name;
    if (cplus_demangle_v3_callback(symbol.c_str(), options, append, &name) == 0) return std::nullopt;
    return name;
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

}  // namespace xraykit
