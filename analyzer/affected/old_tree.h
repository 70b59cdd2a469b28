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

  // The file, and those that may include or import it, however indirectly. Debug information does not list a
  // header that only defines macros, nor a module that only gives a constant. Includes are matched by file
  // name alone.
  std::set<std::string> includers_of(const std::string& file);

  // Whether a macro may put this name together for one of those files.
  bool may_paste(const std::string& name, const std::set<std::string>& files);

  // The macros that may stand for `constexpr` or `consteval`.
  const Words& constexpr_macros();

  // The whole text of each file that has such a line.
  Words texts_matching(const std::string& pattern) const;

  // Whether the build may put a header into files that do not name it.
  bool forces_includes();

  // Whether the build may let the compiler run functions that are not marked `constexpr`.
  bool has_implicit_constexpr() { return !lines_matching("-fimplicit-constexpr").empty(); }

  // Whether the file's very bytes may be built into a program.
  bool is_embedded(const std::string& file);

 private:
  using Lines = std::vector<std::pair<std::string, std::string>>;  // Each after its file.

  Lines grep(const Words& options) const;
  const Lines& lines_matching(const std::string& pattern);
  void find_includes();
  void find_imports();

  const Git& git_;
  std::string revision_;
  std::map<std::string, SourceText> texts_;
  std::optional<Words> constexpr_macros_;
  std::map<std::string, Lines> matches_;
  // By the name included: a file's, "module NAME", or "" for a macro.
  std::optional<std::multimap<std::string, std::string>> includers_;
  std::multimap<std::string, std::string>
      modules_;  // Those names, by the files that their importers can see.
};

}  // namespace xraykit
