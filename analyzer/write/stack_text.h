// Stacks and last calls as text for people.
#pragma once

#include "model/incident.h"
#include "write/view.h"

namespace xraykit {

// "src/parse.c:12", marked if that is only where the function starts; the library's name; or nothing.
std::string frame_place(const StackFrame& frame, const ViewOptions& view);
std::string frame_name(const StackFrame& frame, const ViewOptions& view);

// A frame, and how many times it follows itself.
struct FrameRun {
  StackFrame frame;
  size_t level = 0, times = 1;
};

// Direct recursion as one frame. A cycle of several that repeats is kept once, and then a frame says so.
std::vector<FrameRun> without_recursion(const Stack& stack);

// "memcpy <- copy at a.c:12 <- main at a.c:30", wrapped. Of the libraries' frames it keeps the one that the
// project called last.
std::string stack_line(const Stack& stack, const ViewOptions& view);

// "close_connection", "(read, parse) x300".
std::string repeat_text(const RepeatedCalls& repeat, const ViewOptions& view);

}  // namespace xraykit
