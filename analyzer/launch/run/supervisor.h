// Runs a command as if nothing stood between it and the shell.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/words.h"

namespace xraykit {

struct ChildCommand {
  Words words;
  std::map<std::string, std::string> environment;  // On top of ours.
};

struct ChildOutcome {
  uint32_t pid = 0;
  int exit_status = 0;  // As a shell shows it: 128 plus the signal, or 126 and 127 if it could not start.
  int signal = 0;       // The one that killed it, if any.
  bool started = true;
  bool interrupted = false;  // We were asked to stop, and so was everything that it had started.
  bool left_processes = false;
  uint64_t started_at = 0;  // CLOCK_MONOTONIC.
  uint64_t ended_at = 0;
};

// The command shares our terminal, process group and descriptors, and gets the signals that are sent to us.
// It dies with us. What it leaves running is stopped after an interrupt; otherwise it was meant to stay.
ChildOutcome supervise(const ChildCommand& command);

// Dies by the command's signal, if it had one, so that a calling shell or `make` stops as it would have.
int end_like(const ChildOutcome& outcome);

}  // namespace xraykit
