// What the searches for differences share.
#pragma once

#include <algorithm>

#include "explain/run_facts.h"
#include "model/explanation.h"
#include "names/readable_name.h"

namespace xraykit {

struct Evidence {
  // How well a fact separates the runs: 1 if it is true of every failing run and of no passing one.
  double separation(const Difference& fact) const {
    return fact.in_failing / static_cast<double>(failing.size()) -
           fact.in_passing / static_cast<double>(passing.size());
  }

  bool separates_well(const Difference& fact) const { return separation(fact) >= 0.6; }

  Difference count(std::string kind, auto is_true) const {
    return {.kind = std::move(kind),
            .in_failing = static_cast<uint32_t>(std::ranges::count_if(failing, is_true)),
            .in_passing = static_cast<uint32_t>(std::ranges::count_if(passing, is_true))};
  }

  std::string name(FunctionId function) const { return short_name(functions[function]); }

  const std::vector<RunFacts>&failing, &passing;
  const FunctionTable& functions;
};

}  // namespace xraykit
