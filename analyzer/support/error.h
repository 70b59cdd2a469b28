#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace xraykit {

// The one error type. Its text names the file, the cause and the fix; the command line prints it.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// "cannot <action> '<path>': <errno's text>".
Error file_error(std::string_view action, const std::filesystem::path& path);

// One "xraykit: ..." line on stderr.
void print_notice(std::string_view message);

}  // namespace xraykit
