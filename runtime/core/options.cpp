#include "runtime/core/options.h"

#include "formats/watcher.h"
#include "runtime/base/memory.h"
#include "runtime/base/option_words.h"

namespace xraykit::runtime {
namespace {

constexpr std::string_view kHelp =
    R"(XRAYKIT_OPTIONS is a list of key=value, split on white space, with quoting:
  timing=sampled|all  count and sample hot, short functions (default), or time every call
  timed_calls=N       short calls of a function that are timed before it counts as hot (default 512)
  include=GLOB        record only functions whose qualified name matches; may be repeated
  exclude=GLOB        leave out functions whose qualified name matches; may be repeated
  max_size=SIZE       limit of one recording (default 128M)
  timeline=N          calls kept on a process's timeline (default 131072)
  max_log_size=SIZE   limit of one XRay log (default 4G)
  arguments=1         record the program's arguments
  messages=1          record the messages of failed assertions
  signals=0           install no handler for fatal signals, and so miss the line of a crash
  clock=cpu|system    read the CPU's counter where it is steady (default), or CLOCK_MONOTONIC
  help=1              print this
Recording starts with XRAYKIT_DIR=DIR, XRAYKIT_TIME_TRACE_FILE=FILE or XRAY_OPTIONS=xray_mode=MODE.
)";

constexpr std::string_view kKeys[] = {"timing",      "include",      "exclude",   "max_size",
                                      "timeline",    "max_log_size", "arguments", "clock",
                                      "timed_calls", "messages",     "signals",   "help"};

void read_choice(const OptionWord& word, bool& setting, std::string_view no, std::string_view yes) {
  Text<32> expected;
  if (formats::equals_ignoring_case(word.value, yes) || formats::equals_ignoring_case(word.value, no))
    setting = formats::equals_ignoring_case(word.value, yes);
  else
    word.reject(expected << no << " or " << yes);
}

void add_filter(Options& options, std::string_view flag, const OptionWord& word) {
  Text<1024> argument;
  argument << flag << word.value;
  if (word.value.empty() || argument.cut() || options.filter_count == Options::kMostFilters)
    word.reject("one of at most 256 globs, each of 1 to 1,000 bytes");
  else
    options.filters[options.filter_count++] = keep(argument).data();
}

void apply(Options& options, const OptionWord& word) {
  constexpr uint64_t kSmallestFile = 64 << 10;
  constexpr uint64_t kLargestRecording = uint64_t{2} << 30;  // Its offsets have 32 bits.
  bool help = false;
  if (word.is("timing"))
    read_choice(word, options.time_all, "sampled", "all");
  else if (word.is("clock"))
    read_choice(word, options.use_counter, "system", "cpu");
  else if (word.is("include"))
    add_filter(options, "--include=", word);
  else if (word.is("exclude"))
    add_filter(options, "--exclude=", word);
  else if (word.is("max_size"))
    word.read(options.max_size, kSmallestFile, kLargestRecording);
  else if (word.is("max_log_size"))
    word.read(options.max_log_size, kSmallestFile, uint64_t{1} << 40);
  else if (word.is("timeline"))
    word.read(options.timeline_spans, 0, uint64_t{1} << 26);
  else if (word.is("timed_calls"))
    word.read(options.timed_calls, 1, uint64_t{1} << 30);
  else if (word.is("arguments"))
    word.read(options.record_arguments);
  else if (word.is("messages"))
    word.read(options.record_messages);
  else if (word.is("signals"))
    word.read(options.watch_signals);
  else if (word.is("help"))
    word.read(help);
  else
    word.reject_key(kKeys);
  if (help) write_to_stderr(kHelp);
}

uint64_t read_granularity() {
  constexpr uint64_t kDefault = 500'000;
  const std::string_view text = environment("XRAYKIT_TIME_TRACE_GRANULARITY");
  const std::optional<uint64_t> granularity = formats::parse_duration(text);
  if (granularity) return *granularity;
  if (!text.empty())
    complain("XRAYKIT_TIME_TRACE_GRANULARITY takes microseconds or a time with a unit (2ms), not '", text,
             "'; using 500");
  return kDefault;
}

}  // namespace

constinit Options g_options = {};

void Options::read_environment() {
  use_counter = watch_signals = true;
  max_size = uint64_t{128} << 20;
  max_log_size = uint64_t{4} << 30;
  timeline_spans = 1 << 17;
  timed_calls = 512;  // Timing these costs about as much as the system calls that promote their function.
  analyzer = keep(environment("XRAYKIT_ANALYZER"));
  watcher = keep(environment(formats::watcher::kVariable));
  runner_pid = static_cast<uint32_t>(parse_digits(environment(formats::watcher::kRunnerVariable), 10));
  search_path = keep(environment("PATH"));
  if (const std::string_view name = environment("XRAYKIT_DIR"); !name.empty()) set_absolute(directory, name);
  if (const std::string_view name = environment("XRAYKIT_TIME_TRACE_FILE"); !name.empty()) {
    set_absolute(time_trace, name);
    granularity_ns = read_granularity();
  }
  for_each_option("XRAYKIT_OPTIONS", environment("XRAYKIT_OPTIONS"), "",
                  [this](const OptionWord& word) { apply(*this, word); });
}

bool environment_asks_for_tracing() {
  for (const char* name : {"XRAYKIT_DIR", "XRAYKIT_TIME_TRACE_FILE", "XRAYKIT_OPTIONS", "XRAY_OPTIONS"})
    if (!environment(name).empty()) return true;
  return false;
}

}  // namespace xraykit::runtime
