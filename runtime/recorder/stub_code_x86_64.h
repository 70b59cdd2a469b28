// Writes stubs into the room that their module has for them.
#pragma once

#include "runtime/core/modules.h"

namespace xraykit::runtime {

// Some mocks patch functions, and count on the pages staying as they have made them. Those are left alone.
bool program_writes_code(const Module& module, uintptr_t begin, uintptr_t end);

// Lets code be changed, without stopping other threads from running it.
class WritableCode {
 public:
  WritableCode(uintptr_t begin, uintptr_t end, int protection);
  WritableCode(const WritableCode&) = delete;
  WritableCode& operator=(const WritableCode&) = delete;
  ~WritableCode();

  explicit operator bool() const { return is_writable_; }

 private:
  uintptr_t page_, length_;
  int protection_;
  bool is_writable_;
};

enum class StubKind : uint8_t {
  kCheapEntry,
  kUnnotedCheapEntry,  // It leaves the call out of the thread's latest ones.
  kBareEntry,
  kCheapExit,
  kCheapExitAndJump,
  kJump,
  kLanding,
  kReturn
};

struct Stub {
  StubKind kind;
  uintptr_t back;  // Where the function goes on.
  void (*hook)();  // What takes over if the stub cannot do the job.
  uint32_t index;
  const TickWord* tick_word = g_ticks.word;
};

// Writes up to a page of stubs.
class StubWriter {
 public:
  explicit StubWriter(Module& module);

  // Returns its address, or zero.
  uintptr_t write(const Stub& stub);

 private:
  Module& module_;
  Range room_;
  WritableCode writable_;
};

}  // namespace xraykit::runtime
