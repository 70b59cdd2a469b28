#pragma once

#include <memory>

#include "launch/run/runner.h"

namespace xraykit::meson {

// Null unless `command` is `meson test` on a build directory. The project need not use meson/.
std::unique_ptr<Runner> runner_for(const Words& command);

}  // namespace xraykit::meson
