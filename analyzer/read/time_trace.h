// Time traces, a compiler's or our own, and other Chrome trace JSON, as input.
#pragma once

#include <filesystem>
#include <string_view>

#include "model/profile.h"

namespace xraykit {

// Whether a file that starts with these bytes, gzip or not, holds trace events.
bool is_time_trace(std::string_view bytes);

// A function for each span name; Total rows stay out of the call trees. Throws if the file is damaged.
Profile read_time_trace(const std::filesystem::path& path);

}  // namespace xraykit
