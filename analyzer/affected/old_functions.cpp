#include "affected/old_functions.h"

#include <algorithm>

namespace xraykit {

const std::map<uint32_t, Body>& OldFunctions::bodies_in(const std::string& file) {
  const auto [bodies, added] = bodies_.try_emplace(file);
  if (const auto defined = map_.definitions.find(file); added && defined != map_.definitions.end())
    for (const auto& [line, definition] : defined->second)
      if (const std::optional<Body> body = tree_.text(file).body_at(line)) bodies->second[line] = *body;
  return bodies->second;
}

bool OldFunctions::is_lambda(const std::string& file, uint32_t line) {
  const std::string_view head = tree_.text(file).code(line);
  return map_.definitions.at(file).at(line).name.empty() && head.contains('[') && !has_word(head, "operator");
}

bool OldFunctions::is_inside_body(const std::string& file, uint32_t line) {
  return std::ranges::any_of(
      bodies_in(file), [&](const auto& each) { return each.first < line && line <= each.second.closes; });
}

bool OldFunctions::has_one_within(const std::string& file, uint32_t first, uint32_t last) const {
  const auto defined = map_.definitions.find(file);
  return defined != map_.definitions.end() &&
         defined->second.lower_bound(first) != defined->second.upper_bound(last);
}

bool is_header(const std::string& file) {
  constexpr std::string_view kOfSources[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  return !std::ranges::contains(kOfSources, std::filesystem::path(file).extension().native());
}

bool is_c_header(const std::string& file) {
  constexpr std::string_view kOfHeaders[] = {".h",    ".hh",  ".hpp",  ".hxx", ".h++",
                                             ".cppm", ".ccm", ".cxxm", ".ixx"};
  return std::ranges::contains(kOfHeaders, std::filesystem::path(file).extension().native());
}

}  // namespace xraykit
