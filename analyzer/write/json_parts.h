// Pieces of JSON that a report's files share.
#pragma once

#include "model/run.h"
#include "support/json_writer.h"

namespace xraykit {

JsonText notes_json(const Notes& notes);
JsonText modules_json(const ModuleBuilds& modules);
JsonText processes_json(const std::vector<Process>& processes);
// What the runner said of a test, for its profile.
JsonText verdict_json(const Test& test);
// That and what its profile showed, for the summary.
JsonText test_json(const Test& test, const FunctionTable& run_functions);
JsonText build_json(const BuildTime& build);

}  // namespace xraykit
