#include "runtime/link/services.h"

#include "runtime/core/modules.h"
#include "runtime/core/options.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/core/spans.h"
#include "runtime/failure/endings.h"
#include "runtime/failure/fatal_signals.h"
#include "runtime/failure/verdicts.h"
#include "runtime/failure/watched_calls.h"
#include "runtime/link/imports.h"
#include "runtime/recorder/hook_costs.h"
#include "runtime/recorder/recorder.h"
#include "runtime/timetrace/time_trace.h"
#include "runtime/xray/interface.h"
#include "runtime/xray/modes.h"

namespace xraykit::runtime {
namespace {

constinit Recorder g_recorder;
constexpr XRayServices kXRayServices;

void start_sink(const Copy& caller, bool is_resident) {
  if (start_xray_from_environment(caller.default_xray_options)) return;
  if (g_options.time_trace.empty() && g_options.directory.empty()) return;
  Recorder& recorder = g_options.time_trace.empty() ? g_recorder : time_trace_recorder();
  recorder.start();
  if (!recorder.open()) return set_sink(nullptr);
  patch_all(Patch::kOn);
  // A plugin's host may already have handlers that would run on our signal stacks.
  if (g_options.watch_signals && !g_options.directory.empty()) watch_fatal_signals(!is_resident);
  measure_timed_cost(*caller.trampolines);
}

bool g_is_exiting;

void end_if_last() {
  if (g_is_exiting && !any_module_is_loaded()) note_ending(formats::recording::Ending::kExit);
}

void on_exit_of_owner(void*, int code) {
  note_exit(code, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  note_ending(formats::recording::Ending::kExit);
}

// The recording ends once exit has begun and every module's destructors have run, in whichever order.
void unregister(Copy& copy) {
  unregister_module(copy);
  // An owner that is part of a module is finished only by exit, which runs this after all other destructors.
  if (&copy == &xraykit_copy) g_libc.at_exit(on_exit_of_owner, nullptr, nullptr);
  end_if_last();
}

void on_watched_call(Import import, WaitKind wait, uintptr_t slot, const uint64_t* arguments) {
  on_import(import, wait, slot, arguments);
  learn_from_import(import, slot, arguments);
}

void on_exit_of_host(void*, int code) {
  note_exit(code, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  g_is_exiting = true;
  end_if_last();
}

void start(const Copy& caller, bool is_resident) {
  static enum : int { kIdle, kStarting, kStarted, kFailed } state;
  auto seen = kIdle;
  if (__atomic_compare_exchange_n(&state, &seen, kStarting, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
    g_startup = *caller.startup;
    const bool started = find_libc() && start_process();
    if (started) {
      register_modules(caller, kServices);
      start_sink(caller, is_resident);
      if (is_resident) g_libc.at_exit(on_exit_of_host, nullptr, nullptr);
    } else {
      tell_watcher_of_loss();
    }
    publish(state, started ? kStarted : kFailed);
  }
  while (observe(state) == kStarting) sleep_microseconds(50);
  if (state != kStarted) return;
  register_modules(caller, kServices);
  watch_plain_modules();
}

}  // namespace

const Services kServices = {
    .hook = on_hook,
    .event = on_event,
    .import = on_watched_call,
    .start = start,
    .unregister = unregister,
    .begin_span = begin_span,
    .end_span = end_span,
    .begin_test_case = begin_test_case,
    .end_test_case = end_test_case,
    .claim_listener = claim_listener,
    .note_failed_assertion = note_failed_assertion,
    .note_verdict = note_verdict,
    .add_mark = add_mark,
    .set_paused = set_paused,
    .xray = &kXRayServices,
};

}  // namespace xraykit::runtime
