#include "report/folder_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "formats/report.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr size_t kLongestStem = 80;

// FNV-1a: unlike std::hash, the same in every release, so a test keeps its folder.
uint32_t stable_hash(std::string_view text) {
  uint32_t hash = 2166136261;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
  return hash;
}

bool is_windows_device(std::string_view stem) {
  constexpr std::array<std::string_view, 6> kDevices = {"con", "prn", "aux", "nul", "com#", "lpt#"};
  std::string first_part = lower_case(std::string(stem.substr(0, stem.find('.'))));
  std::ranges::replace_if(first_part, [](char c) { return c >= '0' && c <= '9'; }, '#');
  return std::ranges::contains(kDevices, first_part);
}

std::string safe_stem(std::string_view name) {
  std::string stem;
  for (const char c : name) {
    if (stem.size() == kLongestStem) break;
    const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    if (is_plain || ((c == '.' || c == '-') && !stem.empty()))
      stem += c;
    else if (!stem.empty() && stem.back() != '_')
      stem += '_';
  }
  while (stem.ends_with('.')) stem.pop_back();
  return stem.empty() || is_windows_device(stem) ? "test_" + stem : stem;
}

}  // namespace

std::string FolderNames::claim(std::string_view test_name) {
  std::string name = safe_stem(test_name);
  if (name != test_name) name += fmt::format("-{:08x}", stable_hash(test_name));
  while (const unsigned earlier = claims_[lower_case(name)]++) name += fmt::format("-{}", earlier + 1);
  return name;
}

std::string test_directory(std::string_view folder_name) {
  return fmt::format("{}/{}", formats::report::kTests, folder_name);
}

void give_directories(std::span<Test> tests) {
  std::map<std::string_view, uint32_t> last_rounds;
  for (const Test& test : tests) last_rounds[test.name] = std::max(last_rounds[test.name], test.round);
  FolderNames folders;
  std::map<std::string_view, std::string> shared;
  for (Test& test : tests) {
    std::string& folder = shared[test.name];
    if (folder.empty() || test.round == 0) folder = folders.claim(test.name);
    test.directory = test_directory(folder);
    if (test.round != last_rounds[test.name])
      test.directory += fmt::format("{0}{0}{1}", FolderNames::kJoiner, test.round);
  }
}

}  // namespace xraykit
