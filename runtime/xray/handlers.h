// The sink that passes calls and events to the functions that the program has installed.
#pragma once

#include "runtime/core/sink.h"

namespace xraykit::runtime {

Sink& handler_sink();

// While a mode runs, a call that logs its argument goes to the program's handler for those too.
void pass_argument_to_handler(const Call& call);

// False if the program has no handler for this kind of event.
bool pass_to_handler(const Event& event);

}  // namespace xraykit::runtime
