// Asks git about a repository. Files are named from its top.
#pragma once

#include <filesystem>
#include <optional>

#include "support/words.h"

namespace xraykit {

class Git {
 public:
  // Nothing if the folder is in no repository, or there is no git.
  static std::optional<Git> around(const std::filesystem::path& folder);

  const std::filesystem::path& top() const { return top_; }

  // Nothing if it fails.
  std::optional<std::string> ask(const Words& arguments) const;
  // Throws if it fails.
  std::string tell(const Words& arguments) const;

  // The whole id. Empty if there is no such commit here.
  std::string commit(const std::string& revision) const;

  // `revisions` has two, or one to compare with the working tree.
  Words changed_files(const Words& revisions) const;
  std::string hunks(const Words& revisions, const std::string& file) const;

  // Without those that git ignores.
  Words untracked_files() const;

 private:
  explicit Git(std::filesystem::path top) : top_(std::move(top)) {}

  std::filesystem::path top_;
};

}  // namespace xraykit
