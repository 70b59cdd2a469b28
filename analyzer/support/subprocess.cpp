#include "support/subprocess.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <span>

#include "support/descriptor.h"
#include "support/error.h"
#include "support/held_output.h"

namespace xraykit {
namespace {

std::vector<char*> as_argv(const Words& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

pid_t spawn_printing_to(const Words& command, const Descriptor& output, const Descriptor& errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.get(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, as_argv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw file_error("run", command[0]);
  return child;
}

// Returns its wait status. With no `errors`, those go into `output` too.
int run_into(std::string& output, const Words& command, const Descriptor* errors) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error("run", command[0]);
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  const pid_t child = spawn_printing_to(command, writer, errors != nullptr ? *errors : writer);
  writer = Descriptor();

  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(reader.get(), buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), static_cast<size_t>(size));
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace

std::string output_of(const Words& command) {
  std::string output;
  if (run_into(output, command, nullptr) != 0)
    throw Error("this command failed: {}\n{}", fmt::join(command, " "), output);
  return output;
}

std::optional<std::string> answer_of(const Words& command) {
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  try {
    if (std::string output; run_into(output, command, &nowhere) == 0) return output;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is not installed.
  }
  return std::nullopt;
}

void become_first_success(const std::vector<Words>& commands) {
  for (const Words& command : std::span(commands).first(commands.size() - 1)) {
    const HeldOutput output, errors;
    int status = -1;
    waitpid(spawn_printing_to(command, output.descriptor(), errors.descriptor()), &status, 0);
    if (status != 0) continue;
    output.pass_to(STDOUT_FILENO);
    errors.pass_to(STDERR_FILENO);
    std::exit(0);
  }
  become(commands.back());
}

void become(const Words& command) {
  execvp(command[0].c_str(), as_argv(command).data());
  throw file_error("run", command[0]);
}

}  // namespace xraykit
