#include "launch/meson/records.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/mapped_file.h"

namespace xraykit::meson {

namespace fs = std::filesystem;

namespace {

using Json = nlohmann::json;

// Python writes a byte that is not UTF-8 as half a surrogate pair, which strict parsers refuse; here it
// becomes U+FFFD. Anything else that is not JSON gives a discarded value.
Json parse_python_json(std::string text) {
  constexpr size_t kEscape = 6;
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const std::string_view escape = std::string_view(text).substr(at, kEscape);
    if (escape >= "\\ud800" && escape <= "\\udbff")
      at += kEscape;  // A whole pair.
    else if (escape >= "\\udc00" && escape <= "\\udfff")
      text.replace(at, kEscape, "\\ufffd");
  }
  return Json::parse(text, nullptr, false);
}

Json introspect(const fs::path& build_directory, std::string_view file) {
  const fs::path path = build_directory / "meson-info" / file;
  Json value = parse_python_json(std::string(MappedFile(path).bytes()));
  if (value.is_discarded()) throw Error("'{}' is damaged; run 'meson setup --reconfigure'", path.native());
  return value;
}

// Meson writes null for what a test lacks.
template <typename Value>
Value field(const Json& object, const char* key) {
  const auto entry = object.find(key);
  return entry == object.end() || entry->is_null() ? Value() : entry->get<Value>();
}

Invocation invocation(const Json& test, const char* command_key) {
  return {.command = field<decltype(Invocation::command)>(test, command_key),
          .environment = field<Environment>(test, "env")};
}

}  // namespace

bool is_build_directory(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path / "meson-info/intro-tests.json", unreadable);
}

std::vector<Test> read_tests(const fs::path& build_directory, bool benchmarks) {
  std::vector<Test> tests;
  for (const Json& entry :
       introspect(build_directory, benchmarks ? "intro-benchmarks.json" : "intro-tests.json")) {
    Test& test = tests.emplace_back(Test{.name = field<std::string>(entry, "name"),
                                         .suites = field<std::vector<std::string>>(entry, "suite"),
                                         .declared = invocation(entry, "cmd")});
    std::error_code unreadable;
    test.declared.directory =
        fs::canonical(build_directory / field<std::string>(entry, "workdir"), unreadable);
  }
  return tests;
}

fs::path read_source_directory(const fs::path& build_directory) {
  return field<std::string>(introspect(build_directory, "meson-info.json")["directories"], "source");
}

std::vector<fs::path> read_build_files(const fs::path& build_directory) {
  const auto files =
      introspect(build_directory, "intro-buildsystem_files.json").get<std::vector<std::string>>();
  return {files.begin(), files.end()};
}

std::vector<LoggedTest> read_log(const fs::path& log, size_t wrapper_words) {
  std::vector<LoggedTest> tests;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    const Json entry = parse_python_json(line);
    if (!entry.is_object()) continue;  // Meson was killed while it wrote this.
    Invocation call = invocation(entry, "command");
    call.command.erase(call.command.begin(),
                       call.command.begin() + std::min(wrapper_words, call.command.size()));
    tests.push_back({.name = field<std::string>(entry, "name"),
                     .result = field<std::string>(entry, "result"),
                     .started = field<double>(entry, "starttime"),
                     .seconds = field<double>(entry, "duration"),
                     .fingerprint = fingerprint(call),
                     .return_code = field<int>(entry, "returncode")});
  }
  std::ranges::sort(tests, {}, &LoggedTest::started);
  return tests;
}

}  // namespace xraykit::meson
