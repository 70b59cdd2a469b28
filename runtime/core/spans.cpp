#include "runtime/core/spans.h"

#include "runtime/base/chunks.h"
#include "runtime/base/clock.h"
#include "runtime/base/text.h"
#include "runtime/core/call_stack.h"
#include "runtime/core/gate.h"

namespace xraykit::runtime {
namespace {

constexpr size_t kMostNames = 1 << 16, kBuckets = 1 << 12, kLongestName = 1024;

struct Names {
  SpanName* buckets[kBuckets];
  Chunks<SpanName, 256, kMostNames + 1> all;
};

Names* g_names;
uint32_t g_name_count;

SpanName* find_name(SpanName* name, std::string_view text, bool is_case) {
  while (name != nullptr && !(name->is_case == is_case && same(name->text, text)))
    name = name->next_in_bucket;
  return name;
}

std::string_view bounded(const char* name) { return first(name != nullptr ? name : "", kLongestName); }

SpanName* intern(std::string_view text, bool is_case) {
  size_t hash = 0;
  for (const char c : text) hash = hash * 31 + static_cast<unsigned char>(c);
  hash %= kBuckets;
  if (observe(g_names) != nullptr)
    if (SpanName* known = find_name(observe(g_names->buckets[hash]), text, is_case)) return known;

  const Locked locked;
  if (g_names == nullptr) publish(g_names, allocate<Names>());
  if (g_names == nullptr) return nullptr;
  if (SpanName* known = find_name(g_names->buckets[hash], text, is_case)) return known;
  if (!g_names->all.make_room_for(g_name_count)) return nullptr;
  SpanName& name = g_names->all[g_name_count];
  if (g_name_count == kMostNames) {
    if (name.text.empty()) name = {.text = "(spans past 65,536 names)", .number = g_name_count};
    return &name;
  }
  name = {keep(text), g_name_count++, is_case, 0, g_names->buckets[hash]};
  publish(g_names->buckets[hash], &name);
  return &name;
}

void push_span(Thread& thread, uint64_t key, Hook hook) {
  const size_t depth = thread.depth();
  enter_call(thread, {hook, thread.top->return_address, thread.top->slot, key, 0});
  if (thread.depth() != depth) thread.top->state |= Frame::kNamedSpan;
}

void open_span(const char* text, bool is_case, uintptr_t position) {
  const Gate gate(position);
  Thread* thread = gate.thread();
  const SpanName* name = thread != nullptr ? intern(bounded(text), is_case) : nullptr;
  if (name == nullptr) return;
  unwind_below(*thread, position);
  // While paused it is pushed all the same, uncounted, so that its end finds it.
  push_span(*thread, name->key(), thread->paused ? Hook::kResume : Hook::kSpanEntry);
}

bool sink_roots_test_cases() { return g_process.sink != nullptr && g_process.sink->roots_test_cases(); }

void set_test_case(const SpanName* name, uintptr_t position) {
  {
    const Locked locked;
    if (g_process.test_case != 0) SpanName::of(g_process.test_case).ended_at = g_clock.now();
    g_process.test_case = name != nullptr ? name->key() : 0;
    g_process.test_case_tid =
        current_thread() != nullptr && current_thread()->tid != 0 ? current_thread()->tid : thread_id();
    g_process.test_case_count += name != nullptr;
    g_process.sink->test_case_changed();
    announce_change();
  }
  const Gate catches_up(position);
}

}  // namespace

SpanName& SpanName::of(uint64_t key) { return g_names->all[static_cast<uint32_t>(key)]; }

void begin_span(const char* name, uintptr_t position) { open_span(name, false, position); }

void end_span(uintptr_t position) {
  const Gate gate(position);
  Thread* thread = gate.thread();
  if (thread == nullptr) return;
  unwind_below(*thread, position);
  Frame* span = thread->top;
  while (span != thread->frames && (!span->has(Frame::kNamedSpan) || span->has(Frame::kSpanEnded))) --span;
  if (span == thread->frames) return;
  // Ended from inside a call that it made, it closes when that call returns.
  span->state |= Frame::kSpanEnded;
  if (span != thread->top) span[1].state |= Frame::kWatched;
  close_ended_spans(*thread);
}

void begin_test_case(const char* name, uintptr_t position) {
  if (sink_roots_test_cases())
    set_test_case(intern(bounded(name), true), position);
  else
    open_span(name, true, position);
}

void end_test_case(uintptr_t position) {
  if (sink_roots_test_cases())
    set_test_case(nullptr, position);
  else
    end_span(position);
}

void add_mark(const char* name, uintptr_t position) {
  const Gate gate(position);
  if (Thread* thread = gate.thread(); thread != nullptr && !thread->paused)
    thread->sink->mark(*thread, bounded(name));
}

void leave_under_spans(Thread& thread, Frame* frame, Hook hook) {
  constexpr size_t kMostCarried = 16;
  uint32_t carried[kMostCarried];
  size_t count = 0;
  while (thread.top > frame) {
    if (count < kMostCarried && !thread.top->has(Frame::kSpanEnded)) carried[count++] = thread.top->tag;
    pop_frame(thread, Hook::kUnwind);
  }
  pop_frame(thread, hook);
  close_ended_spans(thread);
  while (count > 0) push_span(thread, SpanName::kKeyTag | carried[--count], Hook::kResume);
}

void close_ended_spans(Thread& thread) {
  while (thread.top->has(Frame::kSpanEnded)) pop_frame(thread, Hook::kUnwind);
}

}  // namespace xraykit::runtime
