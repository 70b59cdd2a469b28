// A comparison, for people and for scripts.
#pragma once

#include <string>

#include "diff/comparison.h"
#include "support/output.h"
#include "write/view.h"

namespace xraykit {

inline constexpr size_t kDefaultDiffRows = 15;

// Each table has at most `rows` rows.
std::string diff_text(const Comparison& comparison, const ViewOptions& view, size_t rows);
std::string diff_markdown(const Comparison& comparison, const ViewOptions& view, size_t rows);
// The few lines that follow a run's summary.
std::string diff_in_brief(const Comparison& comparison, const ViewOptions& view);

void write_diff_json(const Comparison& comparison, Output& out);
// A differential flame graph, as SVG with no script.
void write_diff_flame_graph(const Comparison& comparison, const ViewOptions& view, Output& out);

}  // namespace xraykit
