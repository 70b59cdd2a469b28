// A trace: a stream of entries, exits and events, read in batches so that it need not fit in
// memory.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace xraykit {

struct Event {
  // The first four are those of formats::xray::CallKind.
  enum class Kind : uint8_t { kEnter, kExit, kTailExit, kEnterWithArgument, kCustom, kTyped };

  uint64_t tsc = 0;
  int32_t function = 0;  // Its XRay id.
  uint16_t cpu = 0;
  Kind kind = Kind::kEnter;
  bool has_detail = false;
};
static_assert(sizeof(Event) == 16);

// What few events have.
struct EventDetail {
  uint16_t type = 0;
  std::span<const uint64_t> arguments;
  std::string_view payload;  // Lives as long as the trace.
};

struct ThreadId {
  uint32_t pid = 0;
  uint32_t tid = 0;
  auto operator<=>(const ThreadId&) const = default;
};

// Some thousands of events, as runs from one thread each.
class EventBatch {
 public:
  struct Run {
    ThreadId thread;
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  std::span<const Run> runs() const { return runs_; }
  std::span<const Event> events() const { return {events_.data(), size_}; }
  std::span<const Event> events(const Run& run) const {
    return {events_.data() + run.begin, run.end - run.begin};
  }
  EventDetail detail(const Event& event) const;  // `event` is one of events().

  // Empties the batch, and makes room for at least `capacity` events.
  void reset(size_t capacity);
  // Where the next events go. Readers fill them in a tight loop, then hand over the end of what they wrote.
  Event* free_space() { return events_.data() + size_; }
  void commit(ThreadId thread, const Event* end);
  void add(ThreadId thread, const Event& event) {
    *free_space() = event;
    commit(thread, free_space() + 1);
  }
  // These go with the last event.
  void add_argument(uint64_t argument);
  void set_payload(uint16_t type, std::string_view payload);

  Notes notes;  // What reading it repaired or dropped.

 private:
  struct StoredDetail {
    uint32_t event = 0;
    uint16_t type = 0;
    size_t first_argument = 0;
    size_t argument_count = 0;
    std::string_view payload;
  };

  StoredDetail& last_detail();

  std::vector<Event> events_;
  uint32_t size_ = 0;
  std::vector<Run> runs_;
  std::vector<StoredDetail> details_;
  std::vector<uint64_t> arguments_;
};

// Batches can be read in any order, on several threads at once. In order of index, they hold each thread's
// events in the order in which they happened.
class EventSource {
 public:
  static constexpr size_t kBatchEvents = size_t{32} << 10;  // About. A batch then fits a core's own cache.

  virtual ~EventSource() = default;
  virtual size_t batch_count() const = 0;
  virtual void read(size_t index, EventBatch& batch) const = 0;
};

struct TraceHeader {
  uint16_t version = 1;
  uint16_t type = 0;
  bool constant_tsc = true;
  bool nonstop_tsc = true;
  uint64_t ticks_per_second = 0;  // 0 if unknown.
};

// What is known of a log from outside it. Only our own runtime tells.
struct LogContext {
  bool known = false;
  Process process;
  std::map<uint32_t, std::string> thread_names;
  uint64_t ticks_per_second = 0;
  uint64_t anchor_ticks = 0,
           anchor_nanoseconds = 0;  // One moment, on the log's clock and on CLOCK_MONOTONIC.
};

// The functions that XRay ids stand for.
using FunctionNamer = std::function<std::vector<FunctionRef>(std::span<const int32_t> ids, Notes& notes)>;

// The namer that knows nothing: "#12".
std::vector<FunctionRef> name_by_id(std::span<const int32_t> ids, Notes& notes);

struct Trace {
  std::string name;  // For messages.
  TraceHeader header;
  std::unique_ptr<const EventSource> events;
  bool is_yaml = false;             // People write those, in any order.
  bool has_pids = true;             // Old logs hold junk where the process id now goes.
  bool may_repeat_records = false;  // After a fork, LLVM's basic mode writes pending records twice.
  LogContext context;
  FunctionNamer name_functions = name_by_id;
  Notes notes;

  // Added to a timestamp (modulo 2^64), it gives CLOCK_MONOTONIC in ticks, where the context tells.
  uint64_t clock_offset() const {
    return to_ticks(context.anchor_nanoseconds, header.ticks_per_second) - context.anchor_ticks;
  }
};

// Reads batches on all cores, and hands them to `consume` one at a time, in order. Returns their notes.
Notes for_each_batch(const Trace& trace, const std::function<void(const EventBatch&)>& consume);

// A profile with no calls yet: the trace's clock rate, and a thread for each of `threads`, in its process.
Profile empty_profile(const Trace& trace, std::span<const ThreadId> threads);

// How an event's detail reads on a timeline: "argument: 4660", "custom event: hello". Empty if there is
// nothing to show.
std::string mark_name(const Event& event, const EventDetail& detail);

}  // namespace xraykit
