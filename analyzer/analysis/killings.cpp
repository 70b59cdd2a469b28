#include "analysis/killings.h"

#include <algorithm>
#include <csignal>

namespace xraykit {

void find_killings(Profile& profile) {
  std::multimap<uint32_t, Process*> stopped;
  for (Process& process : profile.processes)
    if (process.ending == Process::Ending::kAbrupt && !process.exit_code)
      stopped.emplace(process.pid, &process);
  for (const Incident& incident : profile.incidents) {
    Process& own = profile.processes[incident.process];
    if (incident.kind == Incident::Kind::kSignal && incident.peer != own.pid) own.killed_by = incident.peer;
    if (incident.kind != Incident::Kind::kSent) continue;
    for (auto [entry, end] = stopped.equal_range(incident.peer); entry != end; ++entry) {
      Process& target = *entry->second;
      // Where its status is not known, the last signal that it was sent is taken for the one that ended it.
      const bool was_guessed =
          target.killed_by != 0 && incident.signal == SIGKILL && incident.time < target.end;
      if (target.signal != 0 && target.signal != incident.signal && !was_guessed) continue;
      target.signal = incident.signal;
      target.killed_by = own.pid;
    }
  }
  std::erase_if(profile.incidents,
                [](const Incident& incident) { return incident.kind == Incident::Kind::kSent; });
}

}  // namespace xraykit
