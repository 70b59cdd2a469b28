#include "launch/ctest/declared_tests.h"

#include "support/words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>

// From libiberty, which does not install this header.
extern "C" void* md5_buffer(const char* buffer, size_t size, void* digest);

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::string md5_of(const std::string& text) {
  std::array<unsigned char, 16> digest{};
  md5_buffer(text.data(), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string from_hexadecimal(const std::string& field) {
  std::string text;
  for (size_t at = 1; at + 1 < field.size(); at += 2)
    text += static_cast<char>(std::stoi(field.substr(at, 2), nullptr, 16));
  return text;
}

}  // namespace

DeclaredTests::DeclaredTests(const fs::path& run_folder) : run_folder_(run_folder) {
  std::ifstream file(run_folder / kDeclaredTests);
  for (std::string kind, name, value; file >> kind >> name >> value;)
    take_line(kind, from_hexadecimal(name), from_hexadecimal(value));
  for (const auto& [name, namesakes] : by_name_)
    if (!namesakes.empty()) name_apart(name, namesakes);
}

void DeclaredTests::take_line(std::string_view kind, const std::string& name, const std::string& value) {
  const double seconds = std::atof(value.c_str());
  if (kind == "discovered") return discovered_limits_.push_back(seconds);
  if (kind == "namesake") return void(homes_of_namesakes_.emplace(name, value));
  std::vector<size_t>& namesakes = by_name_[name];
  if (kind == "test") {
    namesakes.push_back(tests_.size());
    return tests_.push_back({.name = name, .directory = value, .recordings = run_folder_ / md5_of(name)});
  }
  for (const size_t index : namesakes) {
    if (kind == "moved") tests_[index].recordings += value;
    const bool needs = kind == "FIXTURES_REQUIRED" || kind == "DEPENDS",
               provides = kind.starts_with("FIXTURES_") && !needs;
    tests_[index].is_fixture |= provides;
    if (needs || provides) (needs ? tests_[index].needs : tests_[index].provides) += split_words(value, ";");
    if (kind == "TIMEOUT") tests_[index].time_limit = seconds;
    if (kind == "TIMEOUT_AFTER_MATCH") tests_[index].further_limits.push_back(seconds);
  }
}

// As Meson's are: "parse", "server / parse", "server / parse (2)". The names do not depend on where the build
// is.
void DeclaredTests::name_apart(const std::string& name, const std::vector<size_t>& namesakes) {
  fs::path common = tests_[namesakes.front()].directory;
  const auto take_in = [&](const fs::path& directory) {
    while (std::ranges::mismatch(common, directory).in1 != common.end() && common.has_relative_path())
      common = common.parent_path();
  };
  for (const size_t index : namesakes) take_in(tests_[index].directory);
  for (auto [home, end] = homes_of_namesakes_.equal_range(name); home != end; ++home) take_in(home->second);
  std::map<fs::path, int> uses;
  for (const size_t index : namesakes) {
    DeclaredTest& test = tests_[index];
    if (test.directory != common)
      test.name = fmt::format("{} / {}", test.directory.lexically_relative(common).native(), test.name);
    if (const int use = ++uses[test.directory]; use > 1) test.name += fmt::format(" ({})", use);
  }
}

DeclaredTest DeclaredTests::find(const LoggedTest& logged) const {
  const auto namesakes = by_name_.find(logged.name);
  if (namesakes == by_name_.end() || namesakes->second.empty()) {
    const fs::path discovered = fmt::format("{}/named/{}/recordings", run_folder_.native(), logged.name);
    std::error_code absent;
    return {.name = logged.name,
            .recordings = exists(discovered, absent) ? discovered : run_folder_ / md5_of(logged.name),
            .further_limits = discovered_limits_};
  }
  // ctest counts from one, and counts discovered tests too.
  const auto after = std::ranges::lower_bound(namesakes->second, logged.number);
  return tests_[after == namesakes->second.begin() ? *after : after[-1]];
}

}  // namespace xraykit
