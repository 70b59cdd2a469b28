// What the two graph writers share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "write/dot/graph.h"

namespace xraykit::dot {

// A count, or a time in seconds (ticks if the rate is unknown).
double value_of(const Latency& latency, GraphStatistic statistic, uint64_t ticks_per_second);

// For the inside of a quoted string, cut to `longest` bytes. A record's label has more special characters.
std::string escaped(std::string_view name, size_t longest, bool in_record);

// The same for a function. If its name would be cut, it is shortened first, except in an XRay log.
std::string vertex_name(const Function& function, size_t longest, bool in_record);

// "#RRGGBB" at `position`, from 0 to 1, along evenly spaced stops that are blended in HSV.
std::string color_at(std::span<const uint32_t> stops, double position);

}  // namespace xraykit::dot
