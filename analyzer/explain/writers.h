#pragma once

#include "explain/explain.h"
#include "support/json_writer.h"
#include "write/view.h"

namespace xraykit {

// A few lines for each of the first tests, for the summary.
std::string explanations_in_brief(const Explanations& explanations, const ViewOptions& view);

std::string explanations_text(const Explanations& explanations, const ViewOptions& view);
std::string explanations_markdown(const Explanations& explanations, const ViewOptions& view);

// For the page too.
JsonText explanations_json(const Explanations& explanations);

// "flaky: it failed in 3 of 20 runs."
std::string history_text(const History& history);
// "3 of 3 failing, 0 of 17 passing".
std::string support_text(const Difference& difference, const History& history);

}  // namespace xraykit
