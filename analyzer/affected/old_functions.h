// Where a report's functions lie in the text of its revision.
#pragma once

#include "affected/old_tree.h"
#include "model/source_map.h"

namespace xraykit {

// A function is known by its file and its first line.
class OldFunctions {
 public:
  OldFunctions(OldTree& tree, const SourceMap& map) : tree_(tree), map_(map) {}

  // Those of a file whose bodies are known.
  const std::map<uint32_t, Body>& bodies_in(const std::string& file);

  bool is_lambda(const std::string& file, uint32_t line);
  bool is_inside_body(const std::string& file, uint32_t line);
  // Whether one begins on any of these lines.
  bool has_one_within(const std::string& file, uint32_t first, uint32_t last) const;

 private:
  OldTree& tree_;
  const SourceMap& map_;
  std::map<std::string, std::map<uint32_t, Body>> bodies_;
};

bool is_header(const std::string& file);
// By its name it is one, or the interface of a module.
bool is_c_header(const std::string& file);

}  // namespace xraykit
