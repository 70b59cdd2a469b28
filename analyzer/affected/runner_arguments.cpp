#include "affected/runner_arguments.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "launch/meson/test_list.h"
#include "support/error.h"
#include "support/subprocess.h"
#include "support/text.h"

namespace xraykit {
namespace {

// The slowest first, for as long as they fit in `room` bytes. `spell` gives nothing for one that it cannot
// name.
Words left_out(const std::vector<Test>& tests, const Selection& selection, const std::string& binary,
               size_t room, auto spell) {
  std::map<std::string, uint64_t> durations;
  for (const Test& test : tests) {
    const std::string& name = binary.empty() && !test.case_of.empty() ? test.case_of : test.name;
    if ((binary.empty() || test.case_of == binary) && !selection.contains(name))
      durations[name] += test.duration;
  }
  std::vector<std::pair<std::string, uint64_t>> ranked(durations.begin(), durations.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, uint64_t>::second);
  Words names;
  for (const auto& [name, duration] : ranked) {
    // ctest's compiled pattern takes some bytes more for each name.
    constexpr size_t kBytesAroundName = 8;
    std::string spelt =
        !name.contains('\n') ? spell(binary.empty() ? name : name.substr(binary.size() + 1)) : "";
    if (spelt.empty() || spelt.size() + kBytesAroundName > room) continue;
    room -= spelt.size() + kBytesAroundName;
    names.push_back(std::move(spelt));
  }
  return names;
}

std::string escaped(std::string_view name, std::string_view special) {
  std::string text;
  for (const char c : name) text += special.contains(c) ? std::string{'\\', c} : std::string(1, c);
  return text;
}

meson::TestList meson_tests(const std::filesystem::path& build, size_t& count) {
  std::vector<meson::Test> tests = meson::read_tests(build, false);
  count = tests.size();
  return {std::move(tests), {}};
}

// The test that makes the report is ours, and runs after any selection by itself.
bool is_ours(const meson::Test& test) { return meson::is_report_command(test.declared.command); }

}  // namespace

Words ctest_arguments(const std::vector<Test>& tests, const Selection& selection) {
  constexpr size_t kRoom = 30'000;  // CMake 3.20 compiles no longer pattern.
  const Words names = left_out(tests, selection, "", kRoom, [](const std::string& name) {
    // Without a blank in it, the pattern is one word to a shell.
    std::string spelt = escaped(name, "\\^$.[]|()?*+");
    replace_all(spelt, " ", "[^!-~]");
    return spelt;
  });
  if (names.empty()) return {};
  return {"--no-tests=ignore", "-E", fmt::format("^({})$", fmt::join(names, "|"))};
}

Words meson_arguments(const std::vector<Test>& tests, const Selection& selection,
                      const std::filesystem::path& build) {
  if (!meson::is_build_directory(build))
    throw Error("'{}' is not a Meson build directory; name one with --build", printable(build.native()));
  std::set<std::string> unaffected;
  for (const Test& test : tests)
    if (!selection.contains(test.name)) unaffected.insert(test.name);
  size_t count = 0;
  const meson::TestList list = meson_tests(build, count);
  std::set<std::string> names;
  for (size_t index = 0; index < count; ++index) {
    const meson::Test& test = list.test(index);
    if (is_ours(test) || unaffected.contains(list.unique_name(index))) continue;
    // From release 1.2 on, a name is a pattern. With no arguments, everything runs.
    if (test.name.find_first_of("[\n") != test.name.npos) return {};
    names.insert(":" + test.name);  // Of any project.
  }
  return names.empty() ? Words{"--suite=xraykit-nothing-affected"} : Words(names.begin(), names.end());
}

Words case_arguments(const std::vector<Test>& tests, const Selection& selection, const std::string& binary,
                     std::string_view framework) {
  constexpr size_t kRoom = 120'000;  // Linux takes no argument over 128 KiB.
  // doctest and Catch2 ignore letter case, and all three have wildcards that cannot be escaped.
  std::set<std::string> wanted;
  for (const Test& test : tests)
    if (test.case_of == binary && selection.contains(test.name)) {
      const std::string name = lower_case(test.name.substr(binary.size() + 1));
      // The second is the framework's own name for a case that shares it with another.
      wanted.insert({name, name.substr(0, name.rfind(" (line "))});
    }
  Words names = left_out(tests, selection, binary, kRoom, [&](const std::string& name) -> std::string {
    if (name.find_first_of(framework == "gtest" ? "*?:-" : "*?") != name.npos ||
        wanted.contains(lower_case(name)))
      return "";
    return framework == "gtest" ? name : escaped(name, framework == "doctest" ? "\\," : "\\,[]\"~");
  });
  // Catch2 3 fails a run with no case, so the quickest stays.
  if (framework == "catch2" && wanted.empty() && !names.empty()) names.pop_back();
  if (names.empty()) return {};
  if (framework == "gtest") return {fmt::format("--gtest_filter=-{}", fmt::join(names, ":"))};
  if (framework == "doctest") return {fmt::format("--test-case-exclude={}", fmt::join(names, ","))};
  return {fmt::format("~[.]~\"{}\"", fmt::join(names, "\"~\""))};
}

Words tests_of_build(const std::filesystem::path& build) {
  Words names;
  if (meson::is_build_directory(build)) {
    size_t count = 0;
    const meson::TestList list = meson_tests(build, count);
    for (size_t index = 0; index < count; ++index)
      if (!is_ours(list.test(index))) names.push_back(list.unique_name(index));
    return names;
  }
  const auto listed = nlohmann::json::parse(
      answer_of({"ctest", "--test-dir", build, "--show-only=json-v1"}).value_or(""), nullptr, false);
  if (!listed.contains("tests") || !exists(build / "CTestTestfile.cmake"))
    throw Error("ctest lists no tests in '{}'; name a CMake or Meson build directory that has been built",
                printable(build.native()));
  for (const nlohmann::json& test : listed["tests"]) names.push_back(test.value("name", ""));
  return names;
}

}  // namespace xraykit
