// Finds what tells a test's failing runs from its passing ones.
#pragma once

#include "explain/run_facts.h"
#include "model/explanation.h"

namespace xraykit {

// The most telling first. Empty if nothing that was recorded separates the two well.
std::vector<Difference> find_differences(const std::vector<RunFacts>& failing,
                                         const std::vector<RunFacts>& passing,
                                         const FunctionTable& functions);

}  // namespace xraykit
