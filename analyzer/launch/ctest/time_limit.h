// Tells a timeout from another failure. ctest's log has the same words for both, and does not give the limit.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "launch/ctest/declared_tests.h"
#include "support/words.h"

namespace xraykit {

// The seconds that a ctest gives a test without a TIMEOUT, from its options, its preset or the dashboard
// settings in `directory`; zero if it has none. The presets are those of the first of `sources` that has any.
double default_time_limit(const Words& command, const std::filesystem::path& directory,
                          std::span<const std::filesystem::path> sources);

// Whether the --stop-time of a ctest that is just ending is what ended it.
bool has_passed_stop_time(const Words& command);

// Whether ctest can have ended a test with this wait status, which may be unknown.
bool may_have_been_killed(std::optional<int> wait_status);

// For a test that failed after `seconds`. `wait_status` is that of its first process, where that is known.
bool timed_out(const DeclaredTest& test, double default_limit, double seconds,
               std::optional<int> wait_status);

}  // namespace xraykit
