// XRAYKIT_TIME_TRACE_FILE: records beside the file, and has the analyzer write it when the program ends.
#pragma once

#include "runtime/recorder/recorder.h"

namespace xraykit::runtime {

Recorder& time_trace_recorder();

}  // namespace xraykit::runtime
