// Reads runtime/instrument_flags.txt, which describes itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/words.h"

namespace xraykit {

// A compiler and what it compiles for, as runtime/identify_compiler.txt names them.
struct Target {
  std::string compiler;
  std::string processor;
  int major_version = 0;
};

class FlagTable {
 public:
  explicit FlagTable(std::string_view text);

  static FlagTable installed();

  Words flags(std::string_view purpose, const Target& target) const;

  // The words in a value of SANITIZER, in lower case; none for "off". An unknown one is an error.
  Words parse_switch(std::string_view value) const;

 private:
  std::vector<Words> rows_;
};

}  // namespace xraykit
