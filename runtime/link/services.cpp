#include "runtime/link/services.h"

#include "runtime/core/modules.h"
#include "runtime/core/options.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/core/spans.h"
#include "runtime/recorder/hook_costs.h"
#include "runtime/recorder/recorder.h"
#include "runtime/timetrace/time_trace.h"
#include "runtime/xray/interface.h"
#include "runtime/xray/modes.h"

namespace xraykit::runtime {
namespace {

constinit Recorder g_recorder;
constexpr XRayServices kXRayServices;

void start_sink(const Copy& caller) {
  if (start_xray_from_environment(caller.default_xray_options)) return;
  if (g_options.time_trace.empty() && g_options.directory.empty()) return;
  Recorder& recorder = g_options.time_trace.empty() ? g_recorder : time_trace_recorder();
  recorder.start();
  if (!recorder.open()) return set_sink(nullptr);
  patch_all(Patch::kOn);
  measure_timed_cost(*xraykit_copy.trampolines);
}

void start(const Copy& caller) {
  static enum : int { kIdle, kStarting, kStarted, kFailed } state;
  auto seen = kIdle;
  if (__atomic_compare_exchange_n(&state, &seen, kStarting, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
    const bool started = start_process();
    if (started) {
      register_modules(kServices);
      start_sink(caller);
    } else {
      tell_watcher_of_loss();
    }
    return publish(state, started ? kStarted : kFailed);
  }
  while (observe(state) == kStarting) sleep_microseconds(50);
  if (state == kStarted) register_modules(kServices);
}

}  // namespace

const Services kServices = {
    .hook = on_hook,
    .event = on_event,
    .import = on_import,
    .start = start,
    .unregister = unregister_module,
    .begin_span = begin_span,
    .end_span = end_span,
    .begin_test_case = begin_test_case,
    .end_test_case = end_test_case,
    .add_mark = add_mark,
    .set_paused = set_paused,
    .xray = &kXRayServices,
};

}  // namespace xraykit::runtime
