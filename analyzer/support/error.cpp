#include "support/error.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/text.h"

namespace xraykit {

Error file_error(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return Error("cannot {} '{}': {}", action, printable(path.native()), cause);
}

void print_notice(std::string_view message) {
  const std::string line = fmt::format("xraykit: {}\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace xraykit
