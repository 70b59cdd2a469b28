// xray-basic: every call past the threshold. Threads write straight into chunks of the mapped log, so a kill
// loses nothing; it leaves the unused ends of chunks as holes, which a clean end squeezes out.
#include <algorithm>

#include "runtime/core/process.h"
#include "runtime/xray/handlers.h"
#include "runtime/xray/stream_sink.h"

namespace xraykit::runtime {
namespace {

namespace xray = formats::xray;

// Either kind of record, as the words that a writer stores.
struct Record {
  uint64_t head, middle, tail, padding;
};

struct Chunk {
  Record *begin, *next, *end;
};

struct Writer {
  Chunk chunk;
  Chunk previous, spare;  // For taking back an entry across the end of a chunk.
  uint32_t written;       // Records, so far.
};

template <typename Typed>
[[gnu::always_inline]] inline void put(Writer& writer, const Typed& typed) {
  const auto record = __builtin_bit_cast(Record, typed);
  Record& place = *writer.chunk.next++;
  place.head = xray::kUnfinishedRecord;
  compiler_barrier();
  place.middle = record.middle;
  place.tail = record.tail;
  publish(place.head, record.head);
  ++writer.written;
}

class BasicMode final : public LogSink {
  ModeOptions read_options(std::string_view overrides) const override {
    return read_mode_options("XRAY_BASIC_OPTIONS", g_xray_options.old_basic, overrides);
  }

  bool start_log() override {
    if (!file_.reserve(sizeof(xray::FileHeader))) return false;
    header() = make_log_header(xray::kBasicLog, xray::kBasicVersion);
    size_ = sizeof(xray::FileHeader);
    if (options_.max_stack_depth != UINT64_MAX)
      log_.note_incomplete("calls past max_stack_depth are left out");
    return true;
  }

  // A frame's context is the number of records written before the last of its entry's.
  void enter(Thread& thread, const Call& call) override {
    if (thread.outer == nullptr) pass_argument_to_handler(call);
    Writer& writer = thread.state<Writer>();
    const bool has_argument = call.hook == Hook::kSledEntryWithArgument;
    uint32_t id = thread.depth() < options_.max_stack_depth ? id_of(thread, call) : 0;
    if (id != 0 && !has_room(writer, 1 + has_argument)) id = 0;
    if (id == 0) return push_frame(thread, call, 0, 0, 0);
    const uint64_t now = g_clock.now();
    push_frame(thread, call, id, writer.written + has_argument,
               now << Frame::kFlagBits | (has_argument ? kHasArgument : 0));
    put_call(thread, id, call.hook, now);
    if (has_argument)
      put(writer, xray::BasicArgumentRecord{.type = xray::kArgumentRecord,
                                            .function = static_cast<int32_t>(id),
                                            .tid = logged_tid(thread),
                                            .pid = g_process.pid,
                                            .argument = call.value});
  }

  void leave(Thread& thread, Hook hook) override {
    const Frame& frame = *thread.top;
    if (frame.node == 0) return;
    Writer& writer = thread.state<Writer>();
    const uint64_t now = g_clock.now();
    if (is_short(frame, now) && writer.written - 1 == frame.context &&
        take_back(writer, 1 + frame.has(kHasArgument)))
      return;
    if (has_room(writer, 1)) put_call(thread, frame.node, hook, now);
  }

  void event(Thread&, const Event& event) override { pass_to_handler(event); }

  void flush(std::string_view ending) override {
    if (!is_open_) return;
    auto* const records = reinterpret_cast<Record*>(&header() + 1);
    Record* kept = records;
    for (Record* record = records; record != reinterpret_cast<Record*>(file_.base() + size_); ++record) {
      if (record->head == 0 || record->head == xray::kUnfinishedRecord) continue;
      if (kept != record) *kept = *record;
      ++kept;
    }
    header().ticks_per_second = g_clock.ticks_per_second();
    file_.close(static_cast<uint64_t>(reinterpret_cast<char*>(kept) - file_.base()));
    log_.close(ending);
    is_open_ = false;
  }

  static constexpr uint64_t kHasArgument = Frame::kFirstSinkFlag;

  xray::FileHeader& header() const { return *reinterpret_cast<xray::FileHeader*>(file_.base()); }

  static void put_call(Thread& thread, uint32_t id, Hook hook, uint64_t now) {
    put(thread.state<Writer>(), xray::BasicFunctionRecord{.type = xray::kFunctionRecord,
                                                          .cpu = static_cast<uint8_t>(current_cpu()),
                                                          .kind = kind_of(hook),
                                                          .function = static_cast<int32_t>(id),
                                                          .tsc = g_clock.origin() + now,
                                                          .tid = logged_tid(thread),
                                                          .pid = g_process.pid});
  }

  static bool take_back(Writer& writer, uint32_t count) {
    if (writer.chunk.next == writer.chunk.begin) {
      if (writer.previous.begin == nullptr) return false;
      writer.spare = writer.chunk;
      writer.chunk = writer.previous;
      writer.previous = {};
    }
    for (; count > 0; --count, --writer.written) {
      Record& record = *--writer.chunk.next;
      record.head = xray::kUnfinishedRecord;
      compiler_barrier();
      record.middle = record.tail = 0;
      publish(record.head, uint64_t{0});
    }
    return true;
  }

  bool has_room(Writer& writer, uint32_t count) {
    return writer.chunk.next + count <= writer.chunk.end || next_chunk(writer);
  }

  [[gnu::noinline]] bool next_chunk(Writer& writer) {
    constexpr uint64_t kFirstChunk = 16;
    const auto last = static_cast<uint64_t>(writer.chunk.end - writer.chunk.begin);
    const uint64_t records = std::max(std::min(last * 2, options_.thread_buffer_records), kFirstChunk);
    if (writer.spare.begin == nullptr && file_.may_reserve(size_ + records * sizeof(Record))) {
      const Locked locked;
      if (is_open_ && file_.reserve(size_ + records * sizeof(Record))) {
        auto* begin = reinterpret_cast<Record*>(file_.base() + size_);
        writer.spare = {begin, begin, begin + records};
        size_ += records * sizeof(Record);
      }
    }
    if (writer.spare.begin == nullptr) {
      lose_call();
      return false;
    }
    writer.previous = writer.chunk;
    writer.chunk = writer.spare;
    writer.spare = {};
    return true;
  }

  uint64_t size_ = 0;
};

constinit BasicMode g_mode;

}  // namespace

Mode& basic_mode() { return g_mode; }

}  // namespace xraykit::runtime
