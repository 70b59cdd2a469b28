// Reads back what write/incident_json.h wrote.
#pragma once

#include "model/incident.h"
#include "read/stored_json.h"

namespace xraykit::stored {

// Each takes the object that has them as a member.
LastCalls read_last_calls(element owner);
std::vector<Incident> read_incidents(element owner, size_t processes);

ThreadState read_state(element state);

}  // namespace xraykit::stored
