// Which code was built from which of a repository's lines. With it, a report can say what a change affects.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace xraykit {

// Files are named from the top of the git repository.
struct SourceMap {
  // The functions that begin on one line. Instantiations, and what a macro defines, share it.
  struct Definition {
    std::string name;  // As a call spells it: "parse".
    std::set<std::string>
        hosts;                 // The symbols whose code it is in: its own, and those that it is inlined into.
    bool is_untraced = false;  // Some of that code has no hooks.
    bool is_optimised = false;  // So a call of it may have left no code behind.
    bool is_inlined = false;
    bool has_static_variable = false;

    Definition& operator+=(const Definition& other);
  };

  std::string revision;          // Empty if it is not known.
  std::set<std::string> unsure;  // Files that were not built as they are in that revision.
  bool has_lto = false;
  std::map<std::string, std::set<std::string>> files_by_module;       // Modules as ModuleBuilds names them.
  std::map<std::string, std::map<uint32_t, Definition>> definitions;  // By file and line.

  // Keeps the revision of this one.
  SourceMap& operator+=(const SourceMap& other);
};

}  // namespace xraykit
