// Where a build spent its time. Times are nanoseconds, and lists have the longest first.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/name_totals.h"
#include "model/notes.h"

namespace xraykit {

struct BuildSummary {
  struct File {
    std::string name;  // The source, or else the object.
    std::string object;
    uint64_t total = 0;
    uint64_t frontend = 0;
    uint64_t backend = 0;
    bool traced = false;
  };
  struct Function {
    std::string name;
    std::string file;
    uint64_t total = 0;
  };
  struct Chain {
    std::vector<std::string> via;  // From the header that a source included; empty if it included this one.
    uint64_t count = 0;
    uint64_t total = 0;
  };
  struct Header {
    NameTotal cost;
    std::vector<Chain> chains;
    uint64_t more_chains = 0;
  };

  // These hold everything.
  std::vector<File> files;
  std::vector<NameTotal> other_steps;  // Links and custom commands.
  std::vector<NameTotal> totals;       // Clang's own Total rows, added up.
  std::vector<NameTotal> passes;
  // These hold the first few.
  std::vector<NameTotal> templates;
  std::vector<NameTotal> template_families;
  std::vector<Function> functions;
  std::vector<NameTotal> function_families;
  std::vector<Header> headers;
  Notes notes;

  // The sum of one of a File's times.
  uint64_t sum(uint64_t File::* time) const {
    uint64_t total = 0;
    for (const File& file : files) total += file.*time;
    return total;
  }
};

}  // namespace xraykit
