#include "launch/meson/invocation.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "launch/process.h"

namespace xraykit::meson {

namespace fs = std::filesystem;

namespace {

// Fields end with NUL: Meson's pid, the directory, the number of words, each word, then each variable.
// Like Meson's own log it holds the environment, so only its owner may read it.
constexpr std::string_view kSuffix = ".launch";

void add_variable(Environment& environment, std::string_view assignment) {
  const size_t equals = assignment.find('=');
  environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Launch read_launch(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  Launch launch{.recordings = fs::path(path).replace_extension()};
  size_t words = 0;
  std::string field;
  (file >> launch.meson_pid).ignore();
  if (std::getline(file, field, '\0')) launch.invocation.directory = field;
  (file >> words).ignore();
  while (launch.invocation.command.size() < words && std::getline(file, field, '\0'))
    launch.invocation.command.push_back(field);
  while (std::getline(file, field, '\0')) add_variable(launch.invocation.environment, field);
  return launch;
}

}  // namespace

Environment own_environment() {
  Environment environment;
  for (char** variable = environ; *variable != nullptr; ++variable) add_variable(environment, *variable);
  return environment;
}

fs::path note_launch(const fs::path& run_folder, const std::vector<std::string>& command) {
  // Named so as to sort in the order of starting, even where pids wrap around.
  std::ostringstream name;
  name << std::setfill('0') << std::setw(12) << start_ticks(::getpid()) << '-' << std::setw(7) << ::getpid();
  const fs::path recordings = run_folder / name.str();
  const fs::path note = fs::path(recordings) += kSuffix;
  ::close(::open(note.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  std::ofstream file(note, std::ios::binary);
  file << ::getppid() << '\0' << fs::current_path().native() << '\0' << command.size() << '\0';
  for (const std::string& word : command) file << word << '\0';
  for (char** variable = environ; *variable != nullptr; ++variable) file << *variable << '\0';
  if (!file.flush()) throw fs::filesystem_error("cannot write", run_folder, {errno, std::generic_category()});
  return recordings;
}

std::vector<Launch> read_launches(const fs::path& run_folder) {
  std::vector<Launch> launches;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(run_folder, absent))
    if (entry.path().extension() == kSuffix) launches.push_back(read_launch(entry.path()));
  std::ranges::sort(launches, {}, &Launch::recordings);
  return launches;
}

size_t fingerprint(const Invocation& invocation) {
  std::string text;
  for (const std::string& word : invocation.command)
    if (!word.starts_with(kGoogleTestOutput)) text += word + '\0';
  for (const auto& [name, value] : invocation.environment) text += name + '=' + value + '\0';
  // The log's JSON cannot hold bytes that are not UTF-8.
  std::erase_if(text, [](unsigned char c) { return c >= 0x80; });
  return std::hash<std::string>()(text);
}

}  // namespace xraykit::meson
