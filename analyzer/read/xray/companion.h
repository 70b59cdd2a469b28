// Reads the file that our runtime keeps beside an XRay log. formats/log_companion.h has its layout.
#pragma once

#include <filesystem>
#include <map>
#include <string_view>

#include "model/trace.h"
#include "symbols/symbolizer.h"

namespace xraykit {

struct Companion {
  struct Address {
    uint32_t object = 0;
    uint64_t address = 0;
  };

  LogContext context;  // Not `known` if there is no companion.
  Notes notes;
  std::map<uint32_t, ModuleId> modules;  // By object.
  std::map<int32_t, Address> addresses;  // By id, for those that no sled map explains.
  std::map<int32_t, FunctionRef> spans;
};

Companion read_companion_of(const std::filesystem::path& log);
Companion parse_companion(std::string_view text, std::string_view name);

// Where the companion of a log is, if it has one.
std::filesystem::path companion_path(std::filesystem::path log);

}  // namespace xraykit
