#include "build_trace/read/build_rules.h"

#include "support/subprocess.h"

#include <simdjson.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <vector>

namespace xraykit {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int kDeepestInclude = 8;

// Joins the lines that end in an odd number of dollar signs.
bool read_ninja_statement(std::istream& lines, std::string& statement) {
  statement.clear();
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    statement += line;
    const size_t dollars = line.size() - (line.find_last_not_of('$') + 1);
    if (dollars % 2 == 0 || statement.starts_with('#')) return true;
    statement.pop_back();
  }
  return false;
}

// Splits at blanks and undoes escapes. A colon is a word; a variable stays as it is written.
Words ninja_words(std::string_view statement) {
  Words words(1);
  for (size_t i = 0; i < statement.size(); ++i) {
    const char c = statement[i], next = i + 1 < statement.size() ? statement[i + 1] : '\0';
    if (c == '$' && (next == ' ' || next == ':' || next == '$'))
      words.back() += statement[++i];
    else if (c == ':')
      words.insert(words.end(), {":", ""});
    else if (c == ' ')
      words.emplace_back();
    else
      words.back() += c;
  }
  std::erase(words, "");
  return words;
}

Words quoted_words(std::string_view text) {
  std::istringstream stream{std::string(text)};
  Words words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

std::string_view text_at(simdjson::dom::element object, std::string_view key) {
  std::string_view text;
  return object[key].get(text) ? std::string_view() : text;
}

std::string output_of(simdjson::dom::element entry) {
  Words words = quoted_words(text_at(entry, "command"));
  if (simdjson::dom::array arguments; !entry["arguments"].get(arguments))
    for (const simdjson::dom::element argument : arguments)
      if (argument.is_string()) words.emplace_back(std::string_view(argument));
  const auto flag = std::ranges::find(words, "-o");
  if (words.end() - flag >= 2) return flag[1];
  const std::string_view output = text_at(entry, "output");
  return output.empty() ? fs::path(text_at(entry, "file")).stem().native() + ".o" : std::string(output);
}

}  // namespace

bool is_object_file(const fs::path& path) {
  return std::ranges::contains(kObjectExtensions, path.extension().native());
}

void BuildRules::add(const fs::path& directory, std::string_view output, std::string_view source,
                     bool links) {
  const fs::path path = (directory / output).lexically_normal();
  const bool compiles = is_object_file(path) && !source.empty() && !source.contains('$');
  by_output_.try_emplace(path,
                         Rule{compiles ? (directory / source).lexically_normal() : "", directory, links});
}

const BuildRules::Rule* BuildRules::find(const fs::path& output) const {
  const auto found = by_output_.find(output.native());
  return found != by_output_.end() ? &found->second : nullptr;
}

bool BuildRules::read_ninja_file(const fs::path& file, const fs::path& directory, int depth) {
  std::ifstream lines(file);
  bool complete = lines && depth <= kDeepestInclude;
  for (std::string statement; complete && read_ninja_statement(lines, statement);) {
    if (statement.starts_with("include ") || statement.starts_with("subninja ")) {
      complete = read_ninja_file(directory / ninja_words(statement).back(), directory, depth + 1);
    } else if (statement.starts_with("build ")) {
      const Words words = ninja_words(statement);
      const auto colon = std::ranges::find(words, ":");
      if (words.end() - colon < 2 || colon[1] == "phony") continue;
      const bool links = colon[1].contains("LINK") || colon[1].starts_with("link");
      const bool has_input = words.end() - colon > 2 && !colon[2].starts_with('|');
      for (auto output = words.begin() + 1; output != colon && *output != "|"; ++output) {
        complete &= !output->contains('$');  // Variables are not expanded here.
        add(directory, *output, has_input ? colon[2] : "", links);
      }
    }
  }
  return complete;
}

bool BuildRules::read_ninja(const fs::path& build_ninja) {
  return read_ninja_file(build_ninja, build_ninja.parent_path(), 0);
}

// Each current target's folder has a DependInfo.cmake, with a line for each source:
//   "/src/a.cpp" "CMakeFiles/app.dir/a.cpp.o" "gcc" "CMakeFiles/app.dir/a.cpp.o.d"
bool BuildRules::read_cmake_makefiles(const fs::path& target_directories_txt) {
  const fs::path top = target_directories_txt.parent_path().parent_path();
  bool any = false;
  std::ifstream targets(target_directories_txt);
  for (std::string target; std::getline(targets, target);) {
    std::ifstream lines(fs::path(target) / "DependInfo.cmake");
    for (std::string line; std::getline(lines, line);) {
      const Words words = quoted_words(line);
      if (words.size() < 2 || !words[0].starts_with('/') || !is_object_file(words[1])) continue;
      add(top, words[1], words[0], false);
      any = true;
    }
  }
  return any;
}

void BuildRules::read_compile_commands(const fs::path& database) {
  simdjson::dom::parser parser;
  simdjson::dom::array entries;
  if (parser.load(database.string()).get(entries)) return;
  for (const simdjson::dom::element entry : entries) {
    std::error_code failure;
    const fs::path directory =
        fs::weakly_canonical(database.parent_path() / text_at(entry, "directory"), failure);
    if (!failure) add(directory, output_of(entry), text_at(entry, "file"), false);
  }
}

}  // namespace xraykit
