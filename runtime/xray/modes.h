// Which XRay mode is selected and how far it has got, whether the environment or the program drives it.
#pragma once

#include "formats/recording.h"

namespace xraykit::runtime {

// Reads XRAY_OPTIONS. True if it names a mode, which is then running.
bool start_xray_from_environment(const char* (*default_options)());

// For a program that begins to drive the interface: the default recorder, if it runs, gives way.
void take_over();
// Has handlers take the place of whatever sink is active.
void activate_handlers();

// Every XRay sink passes these on, since a mode that is no longer the sink may still have a log to finish.
void modes_forked();
void modes_process_ending(formats::recording::Ending ending);

}  // namespace xraykit::runtime
