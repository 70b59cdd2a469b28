#include "read/recording/real_stack.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/library_folding.h"

namespace xraykit::recording {
namespace {

bool is_instrumented(std::string_view module, const Contents& contents) {
  return std::ranges::any_of(contents.texts, [&](const TextContents& text) {
    return text.kind == Block::Kind::kModule && text.text == module;
  });
}

bool is_system_path(const std::string& path) {
  return path.starts_with("/lib") || path.starts_with("/usr/lib");
}

bool is_ours(const StackFrame& frame) {
  constexpr std::string_view kStarts[] = {"xraykit_", "xraykit::runtime::", "__fentry__", "__return__",
                                          "__cyg_profile_"};
  return frame.file.contains("/include/xraykit/") ||
         std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return frame.function.starts_with(start); });
}

bool starts_thread(const StackFrame& frame) {
  return frame.function == "_start" || frame.module.starts_with("libc.so") ||
         frame.module.starts_with("libpthread.so") || frame.module.starts_with("libstdc++.so") ||
         frame.function.starts_with("__libc_start");
}

}  // namespace

Stack name_stack(std::span<const RawFrame> frames, const Contents& contents, const Process& process,
                 Symbolizer& symbolizer) {
  Stack stack;
  for (size_t level = 0; level < frames.size(); ++level) {
    const RawFrame& frame = frames[level];
    const ModuleId module = module_in(std::string(frame.module), process);
    if (module.path.empty()) {
      stack.push_back({.function = fmt::format("no code at {:#x}", frame.address), .is_library = true});
      continue;
    }
    const bool is_traced = is_instrumented(frame.module, contents);
    const bool is_system = !is_traced && is_system_path(module.path);
    Stack named = symbolizer.frames_at(module, frame.address, !is_system);
    if (is_system && level + 1 < frames.size() && is_instrumented(frames[level + 1].module, contents))
      if (std::string asked = symbolizer.imported_call_before(
              module_in(std::string(frames[level + 1].module), process), frames[level + 1].address + 1);
          !asked.empty())
        named.back().function = std::move(asked);
    for (StackFrame& part : named) {
      if (!is_traced) part.module = module.path.filename();
      // Code with no lines came from an archive: libc's, a sanitizer's or a framework's.
      part.is_library =
          is_system || part.file.empty() || is_library({.name = part.function, .file = part.file});
      if (!is_ours(part)) stack.push_back(std::move(part));
    }
  }
  // At exit, or in a thread of libc's own, those frames are all that there is.
  if (!std::ranges::all_of(stack, starts_thread))
    while (starts_thread(stack.back())) stack.pop_back();
  return stack;
}

}  // namespace xraykit::recording
