#pragma once

#include <span>
#include <string_view>

#include "model/incident.h"

namespace xraykit {

// Appends `calls`, with each run of a short pattern as one entry: a b a b a b c becomes (a b) x3, c.
void append_collapsed(LastCalls& to, std::span<const std::string_view> calls);

}  // namespace xraykit
