// Keeps when each thread waited, so that a reader can tell which waits held the program up.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

using formats::recording::Wait;

void add_wait(Thread& thread, const Wait& wait);

}  // namespace xraykit::runtime
