// Writes one incident (formats/incident.h) into the recording.
#pragma once

#include "formats/incident.h"
#include "runtime/base/lock.h"
#include "runtime/base/text.h"
#include "runtime/core/thread.h"
#include "runtime/failure/backtrace.h"

namespace xraykit::runtime {

namespace incident = formats::incident;

// Whether this process has a recording to put incidents in. A forked child makes its own now.
bool can_record_incident(uintptr_t position);

// The calling thread's state, if it has a place in the recording.
Thread* recorded_thread();

class Incident {
 public:
  Incident(std::string_view kind, uint64_t value);

  static void add(std::string_view keyword, uint64_t number);
  static void add(std::string_view keyword, std::string_view text = {});

  // Each adds the stack and the exception that is being handled, and stores it all with the thread's last
  // calls.
  void store(const ucontext_t& context);
  void store(uintptr_t slot);

 private:
  static void add_frames(const uintptr_t* frames, uint32_t depth);
  void add_exception();
  void finish(const Backtrace& trace);

  Locked locked_;
};

}  // namespace xraykit::runtime
