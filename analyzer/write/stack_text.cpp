#include "write/stack_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "names/readable_name.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr size_t kInnerFrames = 7;  // Then a gap, then the outermost.
constexpr size_t kLineWidth = 112;

void drop_library_frames(Stack& frames) {
  const auto project = std::ranges::find(frames, false, &StackFrame::is_library);
  if (project == frames.end()) return;
  if (project != frames.begin()) frames.erase(frames.begin(), project - 1);
  frames.erase(std::remove_if(frames.begin() + 1, frames.end(),
                              [](const StackFrame& frame) { return frame.is_library; }),
               frames.end());
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) {
    const size_t column = text.size() - (text.rfind('\n') + 1);
    if (!text.empty()) text += column + part.size() > kLineWidth ? "\n    <- " : " <- ";
    text += part;
  }
  return text;
}

std::string name_for_people(const std::string& name, const ViewOptions& view) {
  return display_text(view.full_names ? name : short_name(name), view);
}

}  // namespace

std::string frame_name(const StackFrame& frame, const ViewOptions& view) {
  return name_for_people(frame.function, view);
}

std::string frame_place(const StackFrame& frame, const ViewOptions& view) {
  if (frame.file.empty()) return display_text(frame.module, view);
  return display_location({.file = frame.file, .line = frame.line}, view) +
         (frame.is_first_line ? " (its first line)" : "");
}

std::vector<FrameRun> without_recursion(const Stack& stack) {
  constexpr size_t kLongestCycle = 16, kFewestTurns = 3;
  std::vector<FrameRun> runs;
  for (size_t level = 0; level < stack.size();) {
    size_t length = 1, turns = 1;
    for (size_t tried = 1; tried <= kLongestCycle && turns == 1; ++tried) {
      size_t end = level + tried;
      while (end < stack.size() && stack[end] == stack[end - tried]) ++end;
      if ((end - level) / tried >= (tried == 1 ? 2 : kFewestTurns))
        std::tie(length, turns) = std::pair(tried, (end - level) / tried);
    }
    for (size_t part = 0; part < length; ++part)
      runs.push_back({stack[level + part], level + part, length == 1 ? turns : 1});
    if (length > 1)
      runs.push_back({{.function = fmt::format("those {} again", length)}, level + length, turns - 1});
    level += length * turns;
  }
  return runs;
}

std::string stack_line(const Stack& stack, const ViewOptions& view) {
  Stack frames = stack;
  if (!view.unfold) drop_library_frames(frames);
  const std::vector<FrameRun> runs = without_recursion(frames);
  std::vector<std::string> parts;
  bool located = false;
  for (size_t index = 0; index < runs.size(); ++index) {
    if (index == kInnerFrames && index + 2 < runs.size()) {
      parts.push_back(fmt::format("({} more)", human_count(runs.size() - 1 - index)));
      index = runs.size() - 1;
    }
    StackFrame frame = runs[index].frame;
    std::string& part = parts.emplace_back(frame_name(frame, view));
    if (runs[index].times > 1) part += " x" + human_count(runs[index].times);
    if (frame.is_library || frame.file.empty()) continue;
    const bool is_first = !std::exchange(located, true);
    if (!is_first) frame.file = std::filesystem::path(frame.file).filename();
    if (is_first || !frame.is_first_line) part += " at " + frame_place(frame, view);
  }
  return joined(parts);
}

std::string repeat_text(const RepeatedCalls& repeat, const ViewOptions& view) {
  if (repeat.functions.empty())
    return fmt::format("... {} of hot functions ...", counted(repeat.times, "call"));
  std::vector<std::string> names;
  for (const std::string& name : repeat.functions) names.push_back(name_for_people(name, view));
  const std::string text = names.size() == 1 ? names.front() : fmt::format("({})", fmt::join(names, ", "));
  return repeat.times == 1 ? text : text + " x" + human_count(repeat.times);
}

}  // namespace xraykit
