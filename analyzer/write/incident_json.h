// The JSON of model/incident.h, as a profile, the summary and an explanation all have it.
#pragma once

#include "model/profile.h"
#include "support/json_writer.h"

namespace xraykit {

// Writes the members of an object that has been begun.
void write_frame_members(const StackFrame& frame, JsonWriter& json);

JsonText last_calls_json(const LastCalls& calls);
JsonText state_json(const ThreadState& state);
JsonText incidents_json(const std::vector<Incident>& incidents, const std::vector<Process>& processes);

}  // namespace xraykit
