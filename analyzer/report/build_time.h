#pragma once

#include <filesystem>
#include <optional>

#include "model/run.h"

namespace xraykit {

// Sums up the build's merged time trace, and copies it into `report`. One that cannot be read costs a note.
std::optional<BuildTime> store_build_time(const std::filesystem::path& trace,
                                          const std::filesystem::path& report, Notes& notes);

}  // namespace xraykit
