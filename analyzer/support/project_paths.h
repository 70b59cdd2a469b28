#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace xraykit {

// Tidies the paths that compilers record, and makes those inside the project relative to it.
class ProjectPaths {
 public:
  explicit ProjectPaths(const std::filesystem::path& root);  // Empty for no project.

  const std::string& shorten(const std::string& path);

 private:
  std::string tidy(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  std::filesystem::path real_root_;
  std::unordered_map<std::string, std::string> known_;
};

}  // namespace xraykit
