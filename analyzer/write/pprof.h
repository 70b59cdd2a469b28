// pprof's profile.proto, for `go tool pprof`, speedscope and profile servers.
#pragma once

#include "model/profile.h"
#include "support/output.h"

namespace xraykit {

// A sample for each call path of each thread, with its calls and its self time. Paths are spelt out whole,
// so deep ones should be flattened first.
void write_pprof(const Profile& profile, Output& out);

}  // namespace xraykit
