#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/account.h"
#include "model/run.h"
#include "support/json_writer.h"

namespace xraykit {

// For each function of a run: how many tests call it, and those that spend the most time in it.
class Reach {
 public:
  void add(std::string test_directory, std::span<const FunctionAccount> rows,
           std::span<const FunctionId> run_functions);

  // Tests are numbered by their place in `tests`.
  JsonText json(std::span<const Test> tests) const;

 private:
  static constexpr size_t kListedTests = 25;

  struct Visit {
    uint32_t test;  // An index into directories_.
    uint64_t calls;
    uint64_t total;
  };
  struct Visitors {
    uint32_t count = 0;
    std::vector<Visit> longest;  // A heap with the shortest on top.
  };

  std::vector<std::string> directories_;
  std::vector<Visitors> functions_;
};

}  // namespace xraykit
