#include "runtime/xray/xray_options.h"

#include "runtime/base/option_words.h"

namespace xraykit::runtime {
namespace {

constexpr std::string_view kHelp =
    R"(XRAY_OPTIONS is a list of key=value, split on white space, commas and colons:
  xray_mode=MODE          xray-basic, xray-fdr or xray-profiling; naming one starts it
  patch_premain=BOOL      false leaves patching to the program
  xray_logfile_base=TEXT  what a log's name starts with (default xray-log.)
  verbosity=1             print each log's name
XRAY_BASIC_OPTIONS: func_duration_threshold_us (5), max_stack_depth (none), thread_buffer_size (1024)
XRAY_FDR_OPTIONS: func_duration_threshold_us (5), buffer_size (16384), buffer_max (100), no_file_flush (false)
XRAY_PROFILING_OPTIONS: no_flush (false)
)";

constexpr std::string_view kSeparators = ",:";
constexpr std::string_view kKeys[] = {"xray_mode", "patch_premain", "xray_logfile_base", "verbosity", "help"};
constexpr std::string_view kModeKeys[] = {"func_duration_threshold_us",
                                          "max_stack_depth",
                                          "thread_buffer_size",
                                          "buffer_size",
                                          "buffer_max",
                                          "no_file_flush",
                                          "no_flush"};

// They tune parts of LLVM's runtime that this one does not have.
constexpr std::string_view kKeysWithoutEffect[] = {"xray_page_size_override",
                                                   "xray_fdr_log_grace_period_us",
                                                   "xray_fdr_log_grace_period_ms",
                                                   "grace_period_ms",
                                                   "per_thread_allocator_max",
                                                   "global_allocator_max",
                                                   "stack_allocator_max",
                                                   "buffers_max",
                                                   "log_path",
                                                   "log_exe_name",
                                                   "log_to_syslog",
                                                   "symbolize",
                                                   "external_symbolizer_path",
                                                   "color",
                                                   "abort_on_error",
                                                   "exitcode",
                                                   "handle_segv",
                                                   "handle_abort",
                                                   "disable_coredump",
                                                   "strip_path_prefix",
                                                   "print_summary"};

template <typename Keys>
void reject_unless_known(const OptionWord& word, const Keys& keys) {
  for (const std::string_view key : kKeysWithoutEffect)
    if (word.is(key)) return;
  word.reject_key(keys);
}

bool is_true(const OptionWord& word, bool fallback = false) {
  word.read(fallback);
  return fallback;
}

constexpr uint64_t kLongestThreshold = uint64_t{1} << 40;

bool read_mode_key(const OptionWord& word, ModeOptions& options) {
  constexpr uint64_t kSmallestBuffer = 128, kLargestBuffer = 1 << 30;
  if (word.is("func_duration_threshold_us"))
    word.read(options.threshold_us, 0, kLongestThreshold);
  else if (word.is("max_stack_depth"))
    word.read(options.max_stack_depth);
  else if (word.is("thread_buffer_size"))
    word.read(options.thread_buffer_records, 1, kLargestBuffer);
  else if (word.is("buffer_size"))
    word.read(options.buffer_size, kSmallestBuffer, kLargestBuffer);
  else if (word.is("buffer_max"))
    word.read(options.buffer_count, 1, 1 << 24);
  else if (word.is("no_file_flush") || word.is("no_flush"))
    word.read(options.in_memory);
  else
    return false;
  return true;
}

// The deprecated keys are a mode's own behind a prefix.
bool read_prefixed(OptionWord word, std::string_view prefix, ModeOptions& options) {
  if (!same(first(word.key, prefix.size()), prefix)) return false;
  word.key = after(word.key, prefix.size());
  return read_mode_key(word, options);
}

}  // namespace

constinit XRayOptions g_xray_options = {};

void XRayOptions::read(std::string_view text) {
  for_each_option("XRAY_OPTIONS", text, kSeparators, [this](const OptionWord& word) {
    if (word.is("xray_mode")) {
      mode.clear() << word.value;
    } else if (word.is("patch_premain") || word.is("prepatch_main")) {  // The second is a widely copied slip.
      patch_premain = is_true(word, true);
    } else if (word.is("xray_logfile_base")) {
      logfile_base.clear() << word.value;
    } else if (word.is("verbosity")) {
      word.read(verbosity);
    } else if (word.is("help")) {
      if (is_true(word)) write_to_stderr(kHelp);
    } else if (word.is("xray_naive_log") || word.is("xray_fdr_log")) {
      if (is_true(word) && mode.empty()) mode << (word.is("xray_fdr_log") ? "xray-fdr" : "xray-basic");
    } else if (!read_prefixed(word, "xray_naive_log_", old_basic) &&
               !read_prefixed(word, "xray_fdr_log_", old_fdr)) {
      reject_unless_known(word, kKeys);
    }
  });
}

ModeOptions read_mode_options(const char* variable, const ModeOptions& deprecated,
                              std::string_view overrides) {
  const std::string_view text = environment(variable);
  ModeOptions options = text.empty() ? deprecated : ModeOptions{};
  const auto apply = [&options](const OptionWord& word) {
    if (word.is("verbosity"))
      word.read(g_xray_options.verbosity);
    else if (!read_mode_key(word, options))
      reject_unless_known(word, kModeKeys);
  };
  for_each_option(variable, text, kSeparators, apply);
  for_each_option("__xray_log_init_mode", overrides, kSeparators, apply);
  return options;
}

}  // namespace xraykit::runtime
