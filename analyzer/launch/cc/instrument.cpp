#include "launch/cc/instrument.h"

#include <algorithm>

#include "launch/cc/adjust.h"
#include "launch/cc/flag_table.h"
#include "launch/cc/invocation.h"
#include "launch/cc/toolchain.h"
#include "launch/installation.h"

namespace xraykit {
namespace {

using Link = Invocation::Link;

Words sanitizer_flags(const FlagTable& table, const Target& target, const Words& sanitizers) {
  Words flags;
  for (const std::string& sanitizer : sanitizers) flags += table.flags("sanitize-" + sanitizer, target);
  return flags;
}

Words xray_flags(const FlagTable& table, const Toolchain& toolchain, const Invocation& invocation) {
  const Target& target = toolchain.target();
  const Words instrument = toolchain.instrument_flags(table);
  Words flags;
  if (invocation.link != Link::kNone) {
    flags += table.flags("link", target);
    flags += table.flags(target.major_version <= 16 ? "one-step-to-16" : "one-step", target);
  }
  if (invocation.compiles) flags += invocation.opts_out ? table.flags("describe", target) : instrument;
  if (invocation.compiles_pcm && !invocation.opts_out) flags += table.flags("precompiled", target);
  return flags;
}

// Where there are no sleds, XRay's on and off flags still mean on and off.
void drop_xray_switches(Words& arguments, const Target& target) {
  if (target.compiler == "clang" && target.processor == "x86_64") return;
  std::erase(arguments, "-fxray-instrument");
  std::erase(arguments, "-fno-xray-instrument");
}

// The archive follows the user's inputs, which may call into it, and precedes libc. -Xlinker keeps it from a
// -x.
void add_runtime(Words& arguments, const Toolchain& toolchain, const Invocation& invocation) {
  const Words inputs = {"-Xlinker", toolchain.analyzer_path_object(), "-Xlinker",
                        toolchain.runtime_archive()};
  auto position = arguments.end();
  if (const auto libc = std::find(arguments.rbegin(), arguments.rend(), "-lc");
      !invocation.default_libc && libc != arguments.rend())
    position = std::prev(libc.base());
  arguments.insert(position, inputs.begin(), inputs.end());
}

// Clang warns of flags that a step does not use, and ours must never trip a -Werror.
Words without_warnings(const Words& flags, const Target& target) {
  if (target.compiler != "clang" || target.major_version < 14) return flags;
  return Words{"--start-no-unused-arguments"} + flags + Words{"--end-no-unused-arguments"};
}

}  // namespace

std::vector<Words> instrumented_command(const Words& command, std::string_view sanitizer) {
  const std::filesystem::path runtime = runtime_source_directory();
  const FlagTable table = FlagTable::installed();
  Words sanitizers = table.parse_switch(sanitizer);
  const bool xray = std::erase(sanitizers, "xray") != 0;

  const Invocation invocation = parse_invocation(command);
  if (invocation.freestanding || (!invocation.compiles && invocation.link == Link::kNone)) return {command};

  const Toolchain toolchain(invocation);
  const Target& target = toolchain.target();
  Words ours = sanitizer_flags(table, target, sanitizers);
  if (invocation.compiles) ours += {"-isystem", runtime / "include"};

  Words arguments = invocation.arguments;
  drop_xray_switches(arguments, target);
  if (!sanitizers.empty() && invocation.link == Link::kSharedLibrary)
    arguments += table.flags("link-sanitized-library", target);
  if (xray) ours += xray_flags(table, toolchain, invocation);
  if (xray && invocation.link != Link::kNone) add_runtime(arguments, toolchain, invocation);
  // Ours come first, so that the user's own threshold or -g level wins.
  const Words whole =
      invocation.launchers + Words{invocation.compiler} + without_warnings(ours, target) + arguments;
  return xray ? adjust(whole, target, table) : std::vector<Words>{whole};
}

}  // namespace xraykit
