#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace xraykit {

enum class Demangled : uint8_t { kWhole, kNameOnly };

// Libiberty's cp-demangle.c, whose licence allows linking into any program. It is the code behind
// __cxa_demangle, which however refuses symbols of over 1,024 characters; templates often have more.
std::optional<std::string> gnu_demangle(const std::string& symbol, Demangled part);

}  // namespace xraykit
