#pragma once

#include "read/recording/contents.h"

namespace xraykit::recording::v1 {

// Gives today's records where they have the same meaning. The rest goes in the members named for version 1.
Contents parse_contents(std::string_view bytes, std::string_view source);

}  // namespace xraykit::recording::v1
