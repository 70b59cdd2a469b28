// The project's own programs that its build runs. No report sees those runs, and any test may use what they
// write.
#pragma once

#include "affected/old_tree.h"

namespace xraykit {

class Generators {
 public:
  // Reads the CMake and Meson files, as far as it takes to match names.
  explicit Generators(const OldTree& tree);

  // The name of one that may be built from the file, or nothing.
  std::string built_from(const std::string& file, bool is_header) const;

 private:
  std::map<std::string, std::string> sources_;  // By program: the arguments that say what it is built from.
};

}  // namespace xraykit
