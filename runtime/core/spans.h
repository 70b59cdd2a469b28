// Spans and test cases that the program names. A span is recorded like a call, but has no return address of
// its own. So its frame borrows the slot of the function that began it, and an exception ends both together.
#pragma once

#include <string_view>

#include "runtime/core/sink.h"

namespace xraykit::runtime {

struct SpanName {
  static constexpr uint64_t kKeyTag = uint64_t{1} << 62;  // No address has it.

  std::string_view text;
  uint32_t number;
  bool is_case;
  uint32_t written_generation;  // The last sink to have stored the text.
  SpanName* next_in_bucket;
  uint64_t ended_at;  // For a test case, when it last did.

  uint64_t key() const { return kKeyTag | number; }
  static bool is_key(uint64_t key) { return (key & kKeyTag) != 0; }
  static SpanName& of(uint64_t key);
};

// `position` is the slot of the program's call into the runtime.
void begin_span(const char* name, uintptr_t position);
void end_span(uintptr_t position);
void begin_test_case(const char* name, uintptr_t position);
void end_test_case(uintptr_t position);
void add_mark(const char* name, uintptr_t position);

// Pops `frame`, above which there are only spans. Those that have not ended go on under its caller.
void leave_under_spans(Thread& thread, Frame* frame, Hook hook);
void close_ended_spans(Thread& thread);

}  // namespace xraykit::runtime
