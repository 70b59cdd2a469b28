#include "report/stack_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/library_folding.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr size_t kInnerFrames = 7;  // Then a gap, then the outermost.
constexpr size_t kLineWidth = 112;

struct Frame {
  FunctionId function = 0;
  uint64_t repeats = 1;
  bool library = false;
  uint32_t call_line = 0;
};

// Innermost first, with direct recursion as one frame.
std::vector<Frame> frames_of(std::span<const Span> calls, const FunctionTable& functions) {
  std::vector<Frame> frames;
  for (size_t depth = calls.size(); depth-- > 0;) {
    const FunctionId function = calls[depth].function;
    if (!frames.empty() && frames.back().function == function)
      ++frames.back().repeats;
    else
      frames.push_back({function, 1, is_library(functions[function]), calls[depth].call_line});
  }
  return frames;
}

void drop_library_frames(std::vector<Frame>& frames) {
  const auto project = std::ranges::find(frames, false, &Frame::library);
  if (project == frames.end()) return;
  if (project != frames.begin()) frames.erase(frames.begin(), project - 1);
  frames.erase(
      std::remove_if(frames.begin() + 1, frames.end(), [](const Frame& frame) { return frame.library; }),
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

}  // namespace

std::string stack_line(std::span<const Span> calls, const FunctionTable& functions, const ViewOptions& view) {
  std::vector<Frame> frames = frames_of(calls, functions);
  if (!view.unfold) drop_library_frames(frames);
  std::vector<std::string> parts;
  bool located = false;
  for (size_t index = 0; index < frames.size(); ++index) {
    if (index == kInnerFrames && index + 2 < frames.size()) {
      parts.push_back(fmt::format("({} more)", human_count(frames.size() - 1 - index)));
      index = frames.size() - 1;
    }
    const Frame& frame = frames[index];
    const Function& function = functions[frame.function];
    std::string& part = parts.emplace_back(display_name(function, view));
    if (frame.repeats > 1) part += " x" + human_count(frame.repeats);
    if (frame.library || function.file.empty()) continue;
    const bool is_first = !std::exchange(located, true);
    Function place = {.file = function.file, .line = frame.call_line != 0 ? frame.call_line : function.line};
    if (!is_first) place.file = std::filesystem::path(place.file).filename();
    if (is_first || frame.call_line != 0) part += " at " + display_location(place, view);
    if (is_first && frame.call_line == 0 && function.line != 0) part += " (its first line)";
  }
  return joined(parts);
}

}  // namespace xraykit
