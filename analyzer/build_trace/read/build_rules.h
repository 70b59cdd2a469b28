#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace xraykit {

// What a tree's build files say is built today, and from what. Paths are absolute and normal.
class BuildRules {
 public:
  struct Rule {
    std::filesystem::path source;     // Empty unless the output is an object file.
    std::filesystem::path directory;  // Where the command runs.
    bool links = false;
  };

  // Each of these reads one file, and returns whether that is sure to list every output of its build.
  bool read_ninja(const std::filesystem::path& build_ninja);
  bool read_cmake_makefiles(const std::filesystem::path& target_directories_txt);
  // A compilation database may cover any part of a build.
  void read_compile_commands(const std::filesystem::path& database);

  const Rule* find(const std::filesystem::path& output) const;

 private:
  bool read_ninja_file(const std::filesystem::path& file, const std::filesystem::path& directory, int depth);
  void add(const std::filesystem::path& directory, std::string_view output, std::string_view source,
           bool links);

  std::unordered_map<std::string, Rule> by_output_;
};

// What compilers' outputs end in. Clang names a trace by replacing that with ".json".
inline constexpr std::string_view kObjectExtensions[] = {".o", ".obj", ".gch", ".pch", ".pcm"};

bool is_object_file(const std::filesystem::path& path);

}  // namespace xraykit
