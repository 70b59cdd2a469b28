// Tells the assembly of the hooks and the stubs where the fields are that it uses.
#pragma once

#include "runtime/core/copy.h"
#include "runtime/core/sink.h"

// A Frame extends the recording's, which both compilers lay out as one would expect.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

#define XRAYKIT_CONSTANT(name, value, expression) \
  static_assert((expression) == (value));         \
  asm(".set " #name ", " #value)

namespace xraykit::runtime {

using Paths = decltype(Thread::paths);

// Where registers are saved: the far end of the red zone. Its near end is where the traced function is about
// to keep its own variables. Sharing those slots misleads the processor's guesses about which load follows
// which store, and on Zen 5 that more than doubled the cost of a stub.
asm(".set SAVED_RAX, -128; .set SAVED_RCX, -120; .set SAVED_RDX, -112; .set SAVED_RSI, -104");

XRAYKIT_CONSTANT(COPY_OFFSET, 0, offsetof(Copy, thread_offset));
XRAYKIT_CONSTANT(COPY_OWNER, 8, offsetof(Copy, owner));
XRAYKIT_CONSTANT(GATE_OPEN, 1, Thread::kGateOpen);
XRAYKIT_CONSTANT(THREAD_GATE, 0, offsetof(Thread, gate));
XRAYKIT_CONSTANT(THREAD_TOP, 8, offsetof(Thread, top));
XRAYKIT_CONSTANT(THREAD_TICK_WORD, 16, offsetof(Thread, tick_word));
XRAYKIT_CONSTANT(THREAD_TICK, 24, offsetof(Thread, fast_tick));
XRAYKIT_CONSTANT(THREAD_FLOOR, 32, offsetof(Thread, floor));
XRAYKIT_CONSTANT(THREAD_LAST, 40, offsetof(Thread, last));
XRAYKIT_CONSTANT(THREAD_COUNTERS, 48, offsetof(Thread, counters));
XRAYKIT_CONSTANT(THREAD_BARE_COUNTERS, 56, offsetof(Thread, bare_counters));
XRAYKIT_CONSTANT(THREAD_NODES, 64, offsetof(Thread, node_base));
XRAYKIT_CONSTANT(THREAD_ENTRIES, 72, offsetof(Thread, paths) + offsetof(Paths, entries));
XRAYKIT_CONSTANT(THREAD_MASK, 80, offsetof(Thread, paths) + offsetof(Paths, mask));
XRAYKIT_CONSTANT(THREAD_START_CLOCK, 96, offsetof(Thread, start_clock));
XRAYKIT_CONSTANT(THREAD_STOP_CLOCK, 104, offsetof(Thread, stop_clock));
XRAYKIT_CONSTANT(THREAD_RECENT, 112, offsetof(Thread, recent));
XRAYKIT_CONSTANT(RECENT_CALLS, 0, offsetof(formats::recording::RecentCalls, counted_calls));
XRAYKIT_CONSTANT(RECENT_RING, 16, offsetof(formats::recording::RecentCalls, counted));
XRAYKIT_CONSTANT(RECENT_MASK, 511, formats::recording::RecentCalls::kCounted - 1);
XRAYKIT_CONSTANT(MIX_FACTOR, 0x9e3779b97f4a7c15, kMixFactor);
XRAYKIT_CONSTANT(ENTRY_SHIFT, 4, __builtin_ctz(sizeof(Paths::Entry)));
XRAYKIT_CONSTANT(ENTRY_KEY, 0, offsetof(Paths::Entry, key));
XRAYKIT_CONSTANT(ENTRY_NODE, 8, offsetof(Paths::Entry, value.node));
XRAYKIT_CONSTANT(ENTRY_DISTANCE, 12, offsetof(Paths::Entry, value.distance));
XRAYKIT_CONSTANT(FRAME_SIZE, 48, sizeof(Frame));
XRAYKIT_CONSTANT(FRAME_SLOT, 0, offsetof(Frame, slot));
XRAYKIT_CONSTANT(FRAME_RETURN, 12, offsetof(Frame, return_address));
XRAYKIT_CONSTANT(FRAME_FUNCTION, 8, offsetof(Frame, function));
XRAYKIT_CONSTANT(FRAME_STATE, 16, offsetof(Frame, state));
XRAYKIT_CONSTANT(FRAME_NODE, 24, offsetof(Frame, node));
XRAYKIT_CONSTANT(FRAME_CONTEXT, 32, offsetof(Frame, context));
XRAYKIT_CONSTANT(FRAME_PLACED, 1, Frame::kPlaced);
XRAYKIT_CONSTANT(FRAME_NOT_PLAIN, 0x68, Frame::kNamedSpan | Frame::kFirstOnStack | Frame::kWatched);
XRAYKIT_CONSTANT(SLED_ENTRY, 0, static_cast<int>(Hook::kSledEntry));
XRAYKIT_CONSTANT(SLED_ENTRY_WITH_ARGUMENT, 1, static_cast<int>(Hook::kSledEntryWithArgument));
XRAYKIT_CONSTANT(FENTRY, 2, static_cast<int>(Hook::kFentry));
XRAYKIT_CONSTANT(SLED_EXIT, 6, static_cast<int>(Hook::kSledExit));
XRAYKIT_CONSTANT(SLED_TAIL_EXIT, 7, static_cast<int>(Hook::kSledTailExit));
XRAYKIT_CONSTANT(RETURN, 8, static_cast<int>(Hook::kReturn));
XRAYKIT_CONSTANT(SAMPLE, 11, static_cast<int>(Hook::kSample));

}  // namespace xraykit::runtime
