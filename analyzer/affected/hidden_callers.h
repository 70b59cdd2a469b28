// Finds the code that may have used a function without calling it.
//
// An optimiser can work out a call's result, or that it does nothing, and leave no trace of it in the caller.
// So whatever can see the function and names it counts as changed with it, and so on for that.
#pragma once

#include "affected/old_functions.h"

namespace xraykit {

class HiddenCallers {
 public:
  struct Found {
    std::set<std::pair<std::string, uint32_t>> functions;
    std::map<std::string, std::string> whole_files;  // With the reason, which reads on from "which ".
  };

  HiddenCallers(OldTree& tree, OldFunctions& functions, const SourceMap& map)
      : tree_(tree), functions_(functions), map_(map) {}

  // Without what earlier searches have been through. `place` is that of the change.
  Found find(const std::string& file, uint32_t line, const std::string& place);

  // The same for a function that has left no code at all.
  Found find_of_vanished(const std::string& file, const std::string& name, const std::string& place);

 private:
  // The files whose compilation can see into a function. Null if all can.
  using Seeing = const std::set<std::string>*;

  void follow(const std::string& file, uint32_t line);
  bool is_called_by_name(const std::string& file, uint32_t line);
  void add_mentions(const std::string& word, Seeing seeing);
  void add_mention(const std::string& file, uint32_t line, const std::string& word);
  void add_all_functions(const std::string& file);

  OldTree& tree_;
  OldFunctions& functions_;
  const SourceMap& map_;
  std::set<std::pair<std::string, uint32_t>> followed_;
  // Of the search that is under way.
  std::string place_;
  std::set<std::string> followed_macros_;
  Found found_;
};

}  // namespace xraykit
