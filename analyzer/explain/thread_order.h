// Finds calls on different threads that came in one order in the failing runs, and in the other in the rest.
#pragma once

#include "explain/evidence.h"

namespace xraykit {

// The most telling first.
std::vector<Difference> find_changes_of_order(const Evidence& evidence);

}  // namespace xraykit
