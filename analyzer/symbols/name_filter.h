#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "symbols/symbol_table.h"

namespace xraykit {

// Chooses functions by shell globs on their qualified names. docs/symbols.md has the rules.
class NameFilter {
 public:
  struct Range {
    uint64_t begin;
    uint64_t end;
    bool operator==(const Range&) const = default;
  };

  NameFilter(std::vector<std::string> include, std::vector<std::string> exclude);

  // Sorted and apart. With any include, that is everything but the functions kept, named or not.
  std::vector<Range> excluded_ranges(std::span<const Symbol> by_address) const;

 private:
  bool keeps(std::span<const Symbol> aliases) const;

  std::vector<std::string> include_, exclude_;
};

}  // namespace xraykit
