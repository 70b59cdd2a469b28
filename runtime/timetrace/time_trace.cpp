#include "runtime/timetrace/time_trace.h"

#include "runtime/base/lock.h"
#include "runtime/core/analyzer.h"
#include "runtime/core/options.h"
#include "runtime/core/process.h"
#include "runtime/timetrace/target.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Ending;

constinit Path g_target = {};
// Stands in for the recording beside the target when that is in XRAYKIT_DIR.
constinit GrowingFile g_claim = {};

bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && same(after(text, text.size() - end.size()), end);
}

bool write_trace() {
  static Path output;
  // The analyzer compresses by the name's ending, which FILE.<pid> has lost.
  const bool renames =
      ends_with(g_options.time_trace, ".gz") && !ends_with(g_target, ".gz") && !ends_with(g_target, ".json");
  output.clear() << g_target.view() << (renames ? ".gz" : "");
  Text<48> granularity;
  granularity << "--granularity=" << g_options.granularity_ns << "ns";
  const char* arguments[] = {nullptr,
                             "convert",
                             g_store.file.path().c_str(),
                             "--output-format=time_trace",
                             granularity.c_str(),
                             "-o",
                             output.c_str(),
                             nullptr};
  if (!run_analyzer(arguments, scratch_file(), "XRAYKIT_TIME_TRACE_FILE")) {
    complain("the recording is kept; make the trace with: xraykit convert '", g_store.file.path().view(),
             "' --output-format=time_trace -o '", output.view(), "'");
    return false;
  }
  if (renames) rename_file(output.c_str(), g_target.c_str());
  stamp_target(g_target);
  return true;
}

class TimeTraceRecorder final : public Recorder {
  Settings settings() const override {
    constexpr uint64_t kFinestSampledNs = 5'000;  // Shorter calls may go untimed.
    const bool has_other_readers = !g_options.directory.empty();
    return {.time_all = g_options.time_all || g_options.granularity_ns < kFinestSampledNs,
            .whole_timeline = true,
            // Half, so that a dead process's trace can still be made a little finer.
            .shortest_span_ns = has_other_readers ? 0 : g_options.granularity_ns / 2};
  }

  bool create_file(GrowingFile& file) override {
    const bool in_directory = !g_options.directory.empty();
    unlinked_ = false;
    const long error = claim_target(g_target, in_directory ? g_claim : file);
    if (error != 0) {
      complain("cannot write beside '", g_target.view(), "' (errno ", static_cast<uint32_t>(error),
               "); set XRAYKIT_TIME_TRACE_FILE to a place that can be written");
      g_target.clear();
    }
    if (error == 0 && in_directory && g_claim.reserve(sizeof(Header)))
      reinterpret_cast<Header*>(g_claim.base())->pid = g_process.pid;
    return in_directory ? Recorder::create_file(file) : error == 0;
  }

  void forked() override {
    Recorder::forked();
    g_target.clear();
  }

  void process_ending(Ending ending) override {
    const Locked locked;
    Recorder::process_ending(ending);
    if (ending == Ending::kNone || g_target.empty()) return;
    if (g_store.is_open() && !write_trace()) return;
    GrowingFile& beside = g_options.directory.empty() ? g_store.file : g_claim;
    if (unlinked_) return;
    unlinked_ = true;
    // Should the exec fail, the recording goes on through a descriptor that a successful one closes.
    const long kept =
        ending == Ending::kExec ? sys(SYS_openat, AT_FDCWD, beside.path().c_str(), O_PATH | O_CLOEXEC) : -1;
    remove_file(beside.path().c_str());
    Text<48> path;
    if (kept >= 0)
      beside.set_path(path << "/proc/" << g_process.pid << "/fd/" << static_cast<uint32_t>(kept));
  }

  bool unlinked_ = false;
};

constinit TimeTraceRecorder g_recorder;

}  // namespace

Recorder& time_trace_recorder() { return g_recorder; }

}  // namespace xraykit::runtime
