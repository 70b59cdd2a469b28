#pragma once

#include <optional>

#include "model/run.h"

namespace xraykit {

inline constexpr std::string_view kLeftOutKey = "not_instrumented";

// Says what the build or a name filter kept from being counted, if anything.
std::optional<Note> left_out_note(const Run& run);

}  // namespace xraykit
