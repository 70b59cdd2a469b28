#include "launch/switch/plan.h"

#include <fmt/ranges.h>

#include "diff/gate.h"
#include "formats/quantity.h"
#include "formats/time_trace.h"
#include "launch/cc/toolchain.h"
#include "launch/installation.h"
#include "launch/switch/copies.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// CC may already be "xraykit cc gcc".
Words without_our_wrapper(const Words& command) {
  const bool is_wrapped =
      command.size() > 2 && fs::path(command[0]).filename() == "xraykit" && command[1] == "cc";
  return {command.begin() + (is_wrapped ? 2 : 0), command.end()};
}

class Planner {
 public:
  Planner(const SwitchSettings& settings, const ProjectCompiler& compiler, const fs::path& state)
      : settings_(settings),
        compiler_(compiler),
        state_(state),
        command_(without_our_wrapper(compiler.command)),
        toolchain_(parse_invocation(command_)) {}

  Plan make() && {
    Words sanitizers = table_.parse_switch(settings_.sanitizer);
    const bool xray = std::erase(sanitizers, "xray") != 0;
    plan_["compiler"] = {toolchain_.target().compiler, toolchain_.target().processor};
    check_limits();
    if (!sanitizers.empty()) sanitize(sanitizers);
    if (xray || !settings_.build_trace_file.empty()) trace_time();
    if (xray) {
      instrument();
      choose_functions();
      compare_with_baseline();
      link_runtime();
    }
    return std::move(plan_);
  }

 private:
  Words flags(std::string_view purpose, std::string_view value = "") const {
    Words found = table_.flags(purpose, toolchain_.target());
    for (std::string& flag : found)
      if (flag.ends_with('@')) flag.replace(flag.size() - 1, 1, value);
    return found;
  }

  void require_that_it_builds(const Words& with, const std::string& advice) const {
    const auto failure_of = [this](const Words& flags) -> std::string {
      try {
        toolchain_.build_empty_program(command_ + Words{"-w", "-x", compiler_.language}, flags);
        return "";
      } catch (const Error& failure) {
        return failure.what();
      }
    };
    // The project's own flags may need files that only its build makes.
    if (const std::string failure = failure_of(with); !failure.empty() && failure_of({"-c"}).empty())
      throw Error("{}\n{}", advice, failure);
  }

  void sanitize(const Words& sanitizers) {
    for (const std::string& sanitizer : sanitizers) plan_["sanitize"] += flags("sanitize-" + sanitizer);
    plan_["sanitize-library"] = flags("link-sanitized-library");
    require_that_it_builds(
        compiler_.link_flags + plan_["sanitize"],
        fmt::format(
            "'{}' cannot build with SANITIZER={}. Leave out one of two sanitizers that exclude each other, "
            "or install the missing runtime (Debian's clang: libclang-rt-N-dev).",
            command_.front(), fmt::join(sanitizers, ",")));
  }

  void instrument() {
    plan_["instrument"] = toolchain_.instrument_flags(table_);
    plan_["leave-out"] = flags("leave-out");
    plan_["leave-out-target"] = flags("describe") + flags("leave-out-target");
    require_that_it_builds(plan_["instrument"] + Words{"-c"},
                           fmt::format("'{}' refuses to instrument. Remove the flag that it names, or set "
                                       "SANITIZER=off.",
                                       command_.front()));
  }

  void choose_functions() {
    const auto choose = [this](std::string_view purpose, std::string_view name, const std::string& value) {
      if (value.empty()) return;
      plan_["choice"] += flags(purpose, value);
      if (flags(purpose).empty())
        plan_["warning"].push_back(
            fmt::format("{} takes clang on x86-64, and is ignored here. Exclude whole "
                        "targets, or run the tests with XRAYKIT_OPTIONS=exclude=GLOB.",
                        name));
    };
    const std::string& threshold = settings_.instruction_threshold;
    if (threshold.find_first_not_of("0123456789") != threshold.npos || threshold.size() > 9)
      throw Error("XRAYKIT_INSTRUCTION_THRESHOLD takes a number of instructions, such as 200, not '{}'",
                  printable(threshold));
    if (!settings_.attr_list.empty() && !is_regular_file(settings_.attr_list))
      throw Error("XRAYKIT_ATTR_LIST names '{}', which does not exist",
                  printable(settings_.attr_list.native()));
    choose("threshold", "XRAYKIT_INSTRUCTION_THRESHOLD", threshold);
    choose("attr-list", "XRAYKIT_ATTR_LIST", settings_.attr_list);
  }

  void trace_time() {
    const std::string& typed = settings_.time_trace_granularity;
    const auto nanoseconds = typed.empty() ? formats::kDefaultGranularityNs : formats::parse_duration(typed);
    if (!nanoseconds)
      throw Error("XRAYKIT_TIME_TRACE_GRANULARITY takes microseconds or a time with a unit (2ms), not '{}'",
                  printable(typed));
    if (settings_.build_trace_file.empty()) return;
    if (is_directory(settings_.build_trace_file))
      throw Error("XRAYKIT_BUILD_TRACE_FILE names the folder '{}'; name a file, such as build.json",
                  printable(settings_.build_trace_file.native()));
    const std::string microseconds = std::to_string(*nanoseconds / formats::kNanosecondsPerMicrosecond);
    plan_["granularity"] = {microseconds};
    plan_["time-trace"] = flags("time-trace", microseconds);
    plan_["report"].push_back("--build-trace=" + settings_.build_trace_file.native());
  }

  void check_limits() const {
    try {
      parse_gate({limits_});
    } catch (const Error& mistake) {
      throw Error("XRAYKIT_FAIL_ON: {}", mistake.what());
    }
  }

  void compare_with_baseline() {
    if (settings_.baseline.empty() && !limits_.empty())
      throw Error("XRAYKIT_FAIL_ON needs a report to compare with. Set XRAYKIT_BASELINE too.");
    if (settings_.baseline.empty()) return;
    const fs::path copy = state_ / "baseline";
    if (settings_.renews_baseline || !exists(copy)) copy_baseline(settings_.baseline, copy);
    plan_["report"].push_back("--baseline=" + copy.native());
    for (const std::string& limit : limits_) plan_["report"].push_back("--fail-on=" + limit);
    for (const auto& [name, globs] :
         {std::pair("test", settings_.ignore_test), {"function", settings_.ignore_function}})
      for (const std::string& glob : split_words(limits_.empty() ? "" : globs, ";,\r\n"))
        plan_["report"].push_back(fmt::format("--ignore-{}={}", name, glob));
  }

  void link_runtime() {
    const Target& target = toolchain_.target();
    plan_["link"] = flags("link");
    for (const fs::path& file : {toolchain_.analyzer_path_object(), toolchain_.runtime_archive()})
      plan_["input"].push_back(copy_if_different(file, state_ / "runtime" / target.processor));
    plan_["launcher"] = {analyzer_executable(), "adjust", target.compiler, target.processor,
                         std::to_string(target.major_version)};
  }

  const SwitchSettings& settings_;
  const ProjectCompiler& compiler_;
  const fs::path& state_;
  const Words command_;
  const Words limits_ = split_words(settings_.fail_on, ",; \t\r\n");
  const FlagTable table_ = FlagTable::installed();
  const Toolchain toolchain_;
  Plan plan_;
};

}  // namespace

Plan plan_build(const SwitchSettings& settings, const ProjectCompiler& compiler, const fs::path& state) {
  return Planner(settings, compiler, state).make();
}

}  // namespace xraykit
