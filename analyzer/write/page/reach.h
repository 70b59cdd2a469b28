#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/account.h"
#include "model/run.h"
#include "support/json_writer.h"

namespace xraykit {

// For each function of a run that is an instantiation: the first one of its template.
class Templates {
 public:
  void learn(const FunctionTable& functions, std::span<const FunctionId> run_functions);
  std::optional<FunctionId> of(FunctionId function) const { return known_[function].first_of_template; }

 private:
  struct Known {
    bool is_learnt = false;
    std::optional<FunctionId> first_of_template;
  };

  std::vector<Known> known_;
  std::unordered_map<std::string, FunctionId> by_name_;
};

// For each function and each template of a run: how many tests call it, and those that spend the most time in
// it.
class Reach {
 public:
  void add(std::string test_directory, std::span<const FunctionAccount> rows,
           std::span<const FunctionId> run_functions, const Templates& templates);

  // Tests are numbered by their place in `tests`.
  JsonText json(std::span<const Test> tests) const;

 private:
  struct Visit {
    uint32_t test = 0;  // An index into directories_.
    bool estimated = false;
    uint64_t calls = 0;
    uint64_t time = 0;  // A function's total, or a template's self time: totals of instantiations overlap.
  };

  struct Visitors {
    void add(const Visit& visit);

    uint32_t count = 0;
    uint64_t to_beat = 0;        // Once the list is full.
    std::vector<Visit> longest;  // A heap with the shortest on top.
  };

  std::vector<std::string> directories_;
  std::vector<Visitors> functions_, templates_;
};

}  // namespace xraykit
