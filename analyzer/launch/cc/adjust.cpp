#include "launch/cc/adjust.h"

#include <algorithm>
#include <filesystem>

#include "launch/cc/invocation.h"
#include "launch/cc/test_listeners.h"
#include "launch/installation.h"
#include "support/error.h"
#include "support/response_files.h"
#include "support/text.h"

namespace xraykit {
namespace {

class Adjuster {
 public:
  Adjuster(const Words& command, const Target& target, const FlagTable& table)
      : command_(command),
        seen_(expand_response_files(command)),
        target_(target),
        table_(table),
        invocation_(parse_invocation(command)) {}

  std::vector<Words> attempts() && {
    leave_out_on_conflict();
    if (invocation_.compiles && target_.compiler == "gcc") adjust_compiling_with_gcc();
    if (invocation_.link == Invocation::Link::kNone || !mentions("libxraykit_runtime.a")) return {command_};
    if (!can_link_runtime()) return {without_runtime()};
    adjust_linking();
    const bool has_sleds = target_.compiler == "clang" && target_.processor == "x86_64";
    // Standard input can be read only once.
    return has_sleds && !has("-") ? ways_to_link_sleds() : std::vector<Words>{command_};
  }

 private:
  Words flags(std::string_view purpose) const { return table_.flags(purpose, target_); }

  // The last word that is `pattern`, or starts like one that ends in '*'. Empty if there is none.
  std::string last(std::string_view pattern) const {
    const bool is_prefix = pattern.ends_with('*');
    if (is_prefix) pattern.remove_suffix(1);
    const auto found = std::find_if(seen_.rbegin(), seen_.rend(), [&](const std::string& word) {
      return is_prefix ? word.starts_with(pattern) : word == pattern;
    });
    return found != seen_.rend() ? *found : "";
  }

  bool has(std::string_view pattern) const { return !last(pattern).empty(); }

  // Also inside a list such as "-Wl,-O1,--icf=all".
  bool mentions(std::string_view text) const {
    return std::ranges::any_of(seen_, [&](const std::string& word) { return word.contains(text); });
  }

  // The flags that make the compiler call hooks, as against those that only suit them.
  Words hook_flags() const {
    Words hooks = flags("instrument") + flags("threshold") + flags("attr-list") + flags("leave-out");
    std::erase_if(hooks, [](const std::string& flag) {
      return !flag.contains("instru") && !flag.contains("xray") && flag != "-fprofile" && flag != "-mfentry";
    });
    return hooks;
  }

  bool is_instrumented() const { return has(hook_flags().front()) || mentions("/instrument.specs"); }

  void leave_out_on_conflict() {
    for (const std::string& pattern :
         flags("conflict") + (target_.major_version <= 16 ? flags("conflict-to-16") : Words{})) {
      const std::string flag = last(pattern);
      if (flag.empty() || !is_instrumented()) continue;
      const Words hooks = hook_flags();
      std::erase_if(seen_, [&](const std::string& word) {
        return word.ends_with("/instrument.specs") ||
               std::ranges::any_of(hooks, [&](const std::string& hook) {
                 return word == hook ||
                        (hook.ends_with('@') && word.starts_with(hook.substr(0, hook.size() - 1)));
               });
      });
      command_ = seen_;
      if (has("-pg") || has("-p")) command_ += flags("beside-gprof");
      if (invocation_.compiles)
        print_notice(fmt::format("'{}' is not instrumented, because its flag {} rules that out",
                                 printable(option_value(seen_, "-o").value_or("this file")),
                                 printable(flag)));
    }
  }

  void adjust_compiling_with_gcc() {
    // A file that is left out cannot use an instrumented precompiled header, and reads the header's text.
    if (has("-Winvalid-pch")) command_.emplace_back("-Wno-invalid-pch");
    // Another machine does not have the file, and LTO would pass it to the assembler again at the link.
    const auto is_remote = [](const std::string& launcher) {
      return launcher.ends_with("distcc") || launcher.ends_with("icecc");
    };
    const std::string file = runtime_source_directory() / ("stand_in_" + target_.processor + ".s");
    if (!is_instrumented() || optimises_at_link() || std::ranges::any_of(invocation_.launchers, is_remote))
      return;
    command_ += !file.contains(',') ? Words{"-Wa," + file} : Words{"-Xassembler", file};
    if (has("-pipe")) command_.emplace_back("-Wa,-");  // Given a file, it no longer reads the pipe by itself.
  }

  bool optimises_at_link() const {
    const auto choice = std::find_if(seen_.rbegin(), seen_.rend(), [](const std::string& word) {
      return word.starts_with("-flto") || word == "-fno-lto";
    });
    return choice != seen_.rend() && *choice != "-fno-lto";
  }

  // It needs libc and 64 bits, and the linker by itself adds no libc.
  bool can_link_runtime() const {
    const std::string program = std::filesystem::path(invocation_.compiler).stem();
    return !invocation_.freestanding && !has("-m32") && !has("-mx32") && program != "ld" &&
           !program.ends_with("-ld");
  }

  Words without_runtime() const {
    Words kept;
    for (const std::string& word : seen_) {
      if (word.ends_with("/libxraykit_runtime.a") || word.ends_with("/analyzer_path.o")) continue;
      if (!word.ends_with("xraykit_link_module")) kept.push_back(word);
      // As "-u NAME", or with -Xlinker before each.
      while (word == "xraykit_link_module" && (kept.back() == "-u" || kept.back() == "-Xlinker"))
        kept.pop_back();
    }
    return kept;
  }

  void adjust_linking() {
    if (invocation_.link == Invocation::Link::kExecutable) command_ += flags("link-executable");
    if (invocation_.link == Invocation::Link::kExecutable &&
        (has("-static") || has("-static-pie") || has("--static")))
      adjust_static_linking();
    else if (invocation_.default_libc)
      command_ += flags("link-dynamic");
    // Identical functions that are merged into one would share a count.
    if (mentions("--icf") || mentions(",-icf")) command_.emplace_back("-Wl,--icf=none");
    if (mentions("-build-id=none")) command_.emplace_back("-Wl,--build-id=sha1");
  }

  // runtime/link/static_program.cpp has the other side.
  void adjust_static_linking() {
    command_ += flags("link-static");
    for (const std::string function : {"prctl", "syscall"})
      if (!mentions("wrap=" + function) && !mentions("wrap," + function))
        command_.push_back(fmt::format("-Wl,--wrap={0},--defsym=__wrap_{0}=xraykit_{0}", function));
  }

  // Only lld drops the functions that have sleds by itself. GNU ld does with a script, which fails if the
  // module has no sled. gold and mold cannot, so where a dead function's references fail their link, GNU ld
  // takes over.
  std::vector<Words> ways_to_link_sleds() const {
    const std::string linker = has("--ld-path=*") ? last("--ld-path=*") : last("-fuse-ld=*");
    const Words script = {"-Wl,--wrap=__start_xray_instr_map,--wrap=__stop_xray_instr_map", "-Xlinker",
                          runtime_source_directory() / "sleds.ld"};
    if (linker.ends_with("lld")) return {command_};
    if (!linker.ends_with("gold") && !linker.ends_with("mold")) return {command_ + script, command_};
    if (!mentions("-gc-sections")) return {command_};
    Words with_gnu_ld = expand_response_files(command_);
    for (std::string& word : with_gnu_ld) {
      if (word.starts_with("--ld-path=")) word = "-fuse-ld=bfd";
      for (const char* merging : {"--icf=all", "--icf=safe", "--icf=none"})
        replace_all(word, merging, "--gc-sections");
    }
    // A library would link, and its users would then fail.
    const Words strict =
        invocation_.link == Invocation::Link::kSharedLibrary ? Words{"-Wl,--no-undefined"} : Words{};
    return {command_ + strict, with_gnu_ld + Words{"-fuse-ld=bfd"} + script, command_};
  }

  Words command_;
  Words seen_;  // With what its response files hold.
  const Target& target_;
  const FlagTable& table_;
  Invocation invocation_;
};

}  // namespace

std::vector<Words> adjust(const Words& command, const Target& target, const FlagTable& table) {
  if (table.flags("instrument", target).empty()) return {command};
  std::vector<Words> attempts = Adjuster(command, target, table).attempts();
  if (const Words listeners = listener_flags(parse_invocation(command)); !listeners.empty())
    for (size_t count = attempts.size(), index = 0; index < count; ++index)
      attempts.insert(attempts.begin(), attempts[count - 1] + listeners);
  return attempts;
}

}  // namespace xraykit
