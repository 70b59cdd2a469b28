// The repository as it was at the revision of a report.
#pragma once

#include <map>
#include <set>

#include "affected/source_text.h"
#include "support/git.h"

namespace xraykit {

class OldTree {
 public:
  OldTree(const Git& git, std::string revision) : git_(git), revision_(std::move(revision)) {}

  // Empty if there was no such file.
  const SourceText& text(const std::string& file);

  std::set<std::string> files_with_word(const std::string& word) const;

  // The file, and those that may include it, however indirectly. Debug information does not list a header
  // that only defines macros. Includes are matched by file name alone.
  std::set<std::string> includers_of(const std::string& file);

  // Whether a macro may put this name together for one of those files.
  bool may_paste(const std::string& name, const std::set<std::string>& files);

  // The macros that may stand for `constexpr` or `consteval`.
  const Words& constexpr_macros();

  // The whole text of each file that has such a line.
  Words texts_matching(const std::string& pattern) const;

  // Whether the build may put a header into files that do not name it.
  bool forces_includes();

 private:
  // Each matching line, after its file.
  std::vector<std::pair<std::string, std::string>> grep(const Words& options) const;

  const Git& git_;
  std::string revision_;
  std::map<std::string, SourceText> texts_;
  std::optional<Words> constexpr_macros_;
  std::optional<bool> forces_includes_;
  std::optional<std::vector<std::pair<std::string, std::string>>> pastes_;
  std::optional<std::multimap<std::string, std::string>> includers_;  // By the name included; "" for a macro.
};

}  // namespace xraykit
