#pragma once

#include "model/run.h"
#include "support/output.h"

namespace xraykit {

// A test's profile.json, as formats/report.h lays it out. The profile is in nanoseconds.
void write_profile_json(const Test& test, const Profile& profile, Output& out);

}  // namespace xraykit
