// What the owning copy of the runtime does for the others.
#pragma once

#include "runtime/core/copy.h"
#include "runtime/core/events.h"

namespace xraykit::runtime {

struct XRayServices;

struct Services {
  void (*hook)(Hook hook, uintptr_t slot, uint64_t key, uint64_t value);  // First, for the hooks.
  void (*event)(bool typed, uintptr_t slot, uint64_t type, const char* data, size_t size);
  void (*import)(Import import, WaitKind wait, uintptr_t slot, const uint64_t* arguments);
  // Starts the process's runtime as the environment asks, if it has not started, and registers new modules.
  // `is_resident` says that this copy is no module's (resident_copy.h).
  void (*start)(const Copy& caller, bool is_resident);
  void (*unregister)(Copy& copy);
  void (*begin_span)(const char* name, uintptr_t position);
  void (*end_span)(uintptr_t position);
  void (*begin_test_case)(const char* name, uintptr_t position);
  void (*end_test_case)(uintptr_t position);
  bool (*claim_listener)(const void* framework, bool is_automatic);
  void (*note_failed_assertion)(const char* file, int line, const char* message, uintptr_t position);
  void (*note_verdict)(const char* verdict, uintptr_t position);
  void (*add_mark)(const char* name, uintptr_t position);
  void (*set_paused)(bool paused);
  const XRayServices* xray;
};

extern const Services kServices;

// The owner's services, after electing and starting one if need be. Null if it could not start.
const Services* join_runtime();
// This copy's constructor.
void start_module(int count, char** arguments, char** variables);

}  // namespace xraykit::runtime
