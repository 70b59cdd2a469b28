// What a user asked of the switch, as typed. The CMake and Meson modules only collect these.
#pragma once

#include <filesystem>
#include <string>

namespace xraykit {

struct SwitchSettings {
  std::string sanitizer;
  std::string instruction_threshold;
  std::filesystem::path attr_list;
  std::filesystem::path build_trace_file;
  std::string time_trace_granularity;
  std::filesystem::path baseline;
  bool renews_baseline = false;  // It was given just now, so an earlier copy is out of date.
  std::string fail_on;
  std::string ignore_test, ignore_function;  // Globs, split by semicolons or commas.
};

}  // namespace xraykit
