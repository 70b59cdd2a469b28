#pragma once

#include "model/run.h"
#include "support/output.h"

namespace xraykit {

// A test's profile.json, as formats/report.h lays it out. The profile is in nanoseconds. Its function i
// is written in full unless stored[i] gives its place among the run's.
void write_profile_json(const Test& test, const Profile& profile,
                        std::span<const std::optional<FunctionId>> stored, Output& out);

void write_functions_json(const FunctionTable& functions, Output& out);

}  // namespace xraykit
