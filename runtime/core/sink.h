// Where events go. The default recorder and each XRay mode is a sink, and one is active at a time.
#pragma once

#include <string_view>

#include "runtime/core/thread.h"

namespace xraykit::runtime {

enum class Hook : uint32_t {
  kSledEntry,
  kSledEntryWithArgument,
  kFentry,
  kPortableEntry,
  kSpanEntry,
  kResume,  // No new call: one that is already counted comes back on the stack.
  kSledExit,
  kSledTailExit,
  kReturn,
  kPortableExit,
  kUnwind,  // The call was left without its exit hook running.
  kSample,  // A stub has counted a call and pushed its frame, and it is that function's turn to be timed.
};

constexpr bool is_entry(Hook hook) { return hook <= Hook::kResume; }

constexpr bool is_sled(Hook hook) {
  return hook <= Hook::kSledEntryWithArgument || hook == Hook::kSledExit || hook == Hook::kSledTailExit;
}

struct Call {
  Hook hook;
  uint32_t return_address;
  uintptr_t slot;
  uint64_t key;    // An address in the function, or a SpanName's key.
  uint64_t value;  // The first argument at kSledEntryWithArgument; at kSledExit, whether `key` is known.
};

// The payload of __xray_customevent or __xray_typedevent.
struct Event {
  bool typed;
  uint64_t type;
  std::string_view data;
};

class Sink {
 public:
  // Calls on one thread's own state, which its gate protects.
  // Gives a thread, whose sink_state is zeroed or was left by an ended thread, its place in the sink.
  virtual bool attach(Thread&) { return true; }
  virtual Frame* allocate_frames(Thread&, size_t count) { return allocate<Frame>(count); }
  virtual void frames_moved(Thread&) {}
  // Pushes a frame for the call, for which there is room, unless it leaves the call out.
  virtual void enter(Thread&, const Call&) {}
  // Accounts for the top frame, which the caller then pops.
  virtual void leave(Thread&, Hook) {}
  virtual void leave_unknown(Thread&, const Call&) {}
  // What `enter` takes to put this frame back; zero if the sink cannot resume a call.
  virtual uint64_t key_of(Thread&, const Frame&) { return 0; }
  // Both come just before the thread's next event. The first returns whether the fast paths may run.
  virtual bool catch_up(Thread&) { return false; }
  virtual void tick(Thread&) {}
  // For the top frame.
  virtual void sample(Thread&) {}
  // The top frame is about to call a function that may block.
  virtual void may_block(Thread&, formats::recording::WaitKind) {}
  virtual void mark(Thread&, std::string_view) {}
  virtual void event(Thread&, const Event&) {}
  virtual void thread_ended(Thread&) {}
  // For a signal handler's Thread, each time a handler starts on it.
  virtual void interrupting(Thread&) {}
  virtual bool wants_waits() const { return false; }
  // Whether test cases are roots of the tree, which catch_up follows, rather than spans like any other.
  virtual bool roots_test_cases() const { return false; }

  // Calls from any thread.
  // For a call that cannot have a frame, for lack of room. `thread` is null if it has no place in the sink.
  virtual void leave_out(Thread*, uint64_t /*key*/) {}
  virtual void test_case_changed() {}
  virtual void name_thread(Thread&, std::string_view) {}
  // System calls may be refused from here on.
  virtual void expect_sandbox() {}
  virtual void child_goes_untraced() {}
  // In a forked child, before its first event. Nothing of the parent's files is mapped any more.
  virtual void forked() {}
  // kNone takes back a kExec that failed.
  virtual void process_ending(formats::recording::Ending) {}

 protected:
  ~Sink() = default;
};

}  // namespace xraykit::runtime
