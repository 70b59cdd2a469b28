// The page's data that every scope shares: tests, function names and notes. web/run.js reads it.
#pragma once

#include <string>

#include "model/run.h"
#include "support/json_writer.h"

namespace xraykit {

// `functions` starts with those of the run.
JsonText run_json(const Run& run, const FunctionTable& functions, const JsonText& reach);

}  // namespace xraykit
