#include "launch/run/runner.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/subprocess.h"

namespace xraykit {

std::optional<size_t> find_program(const Words& command, std::initializer_list<std::string_view> programs) {
  constexpr std::array<std::string_view, 9> kLaunchers = {
      "dbus-run-session", "env", "nice", "python3", "setarch", "taskset", "time", "timeout", "xvfb-run"};
  const auto names = [&](size_t position, const auto& choices) {
    return std::ranges::contains(choices, std::filesystem::path(command[position]).filename().native());
  };
  const size_t candidates = names(0, kLaunchers) ? command.size() : 1;
  for (size_t position = 0; position < candidates; ++position)
    if (names(position, programs)) return position;
  return std::nullopt;
}

std::string messages_of(const Words& command) {
  try {
    return output_of(command);
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace xraykit
