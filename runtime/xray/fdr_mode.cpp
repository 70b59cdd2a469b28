// xray-fdr: a ring of the last calls. The ring is the mapped log itself, so a kill leaves it readable; a
// clean end rewrites it as llvm-xray needs it.
#include <algorithm>

#include "runtime/core/process.h"
#include "runtime/xray/fdr_flush.h"
#include "runtime/xray/handlers.h"
#include "runtime/xray/stream_sink.h"

namespace xraykit::runtime {
namespace {

namespace xray = formats::xray;

constexpr size_t kPreamble = 4 * xray::kFdrMetadataSize;
// A call's record, with a change of CPU or a wrap before it and an argument after.
constexpr size_t kLargestCall = sizeof(xray::FdrFunctionRecord) + 2 * xray::kFdrMetadataSize;

struct Writer {
  char *buffer, *next, *end;  // `buffer` starts with its extents record.
  uint64_t last_time;
  uint32_t cpu;
  uint32_t written;  // Records, so far.
};

using Unaligned [[gnu::aligned(1), gnu::may_alias]] = uint64_t;

Unaligned& extent_of(char* buffer) {
  return *reinterpret_cast<Unaligned*>(buffer + offsetof(xray::FdrExtents, size));
}

void commit(Writer& writer) {
  compiler_barrier();
  extent_of(writer.buffer) = static_cast<uint64_t>(writer.next - writer.buffer) - sizeof(xray::FdrExtents);
}

template <typename Record>
[[gnu::always_inline]] inline void put(Writer& writer, const Record& record) {
  __builtin_memcpy(writer.next, &record, sizeof record);
  writer.next += sizeof record;
  ++writer.written;
}

// Brings the running time up to `now`, less the delta that it returns for the next record to carry.
[[gnu::always_inline]] inline uint32_t advance(Writer& writer, uint64_t now) {
  uint64_t delta = now - writer.last_time;
  writer.last_time = now;
  if (const uint32_t cpu = current_cpu(); cpu != writer.cpu) {
    put(writer, xray::FdrNewCpu{.cpu = static_cast<uint16_t>(cpu), .tsc = g_clock.origin() + now});
    writer.cpu = cpu;
    delta = 0;
  } else if (delta > INT32_MAX) {
    put(writer, xray::FdrTscWrap{.tsc = g_clock.origin() + now});
    delta = 0;
  }
  return static_cast<uint32_t>(delta);
}

class FdrMode final : public LogSink {
  ModeOptions read_options(std::string_view overrides) const override {
    return read_mode_options("XRAY_FDR_OPTIONS", g_xray_options.old_fdr, overrides);
  }

  bool start_log() override {
    // Aligned, so that no extent lies across two cache lines and can be seen half written.
    slot_size_ = round_up(
        std::max<uint64_t>(options_.buffer_size, kPreamble + kLargestCall) + sizeof(xray::FdrExtents), 16);
    slot_count_ = std::min(options_.buffer_count, (file_.limit() - sizeof header_) / slot_size_);
    in_use_ = slot_count_ != 0 ? allocate<bool>(slot_count_) : nullptr;
    taken_ = 0;
    noted_oversize_ = false;
    if (in_use_ == nullptr || !file_.reserve(sizeof header_)) return false;
    finalize();
    __builtin_memcpy(file_.base(), &header_, sizeof header_);
    return true;
  }

  // A frame's context is the number of records written up to its entry.
  void enter(Thread& thread, const Call& call) override {
    if (thread.outer == nullptr) pass_argument_to_handler(call);
    Writer& writer = thread.state<Writer>();
    const uint32_t id = id_of(thread, call);
    if (id == 0 || !has_room(thread, kLargestCall)) return push_frame(thread, call, 0, 0, 0);
    const uint64_t now = g_clock.now();
    const bool has_argument = call.hook == Hook::kSledEntryWithArgument;
    put(writer, xray::FdrFunctionRecord::of(kind_of(call.hook), id, advance(writer, now)));
    push_frame(thread, call, id, writer.written, now << Frame::kFlagBits);
    if (has_argument) put(writer, xray::FdrArgument{.value = call.value});
    commit(writer);
  }

  void leave(Thread& thread, Hook hook) override {
    const Frame& frame = *thread.top;
    if (frame.node == 0) return;
    Writer& writer = thread.state<Writer>();
    const uint64_t now = g_clock.now();
    if (is_short(frame, now) && writer.written == frame.context) return take_back(writer);
    if (!has_room(thread, kLargestCall)) return;
    put(writer, xray::FdrFunctionRecord::of(kind_of(hook), frame.node,
                                            advance(writer, std::max(now, writer.last_time))));
    commit(writer);
  }

  void event(Thread& thread, const Event& event) override {
    if (!pass_to_handler(event)) put_event(thread, event);
  }

  void mark(Thread& thread, std::string_view name) override { put_event(thread, {.data = name}); }

  void thread_ended(Thread& thread) override {
    const Locked locked;
    for (Thread* level = &thread; level != nullptr; level = level->inner)
      if (level->generation == thread.generation) give_back(level->state<Writer>());
  }

  void finalize() override {
    header_ = make_log_header(xray::kFdrLog, xray::kFdrVersion);
    header_.fdr_buffer_size = slot_size_ - sizeof(xray::FdrExtents);
  }

  // The header, then each buffer from the slot that would be taken next.
  Buffer next_buffer(Buffer previous) override {
    if (previous.data == nullptr) {
      cursor_ = 0;
      return {&header_, sizeof header_};
    }
    for (const uint64_t used = is_open_ ? std::min(taken_, slot_count_) : 0; cursor_ < used;) {
      char* buffer = slot((taken_ + cursor_++) % used);
      if (extent_of(buffer) > kPreamble) return {buffer, sizeof(xray::FdrExtents) + extent_of(buffer)};
    }
    return {};
  }

  void flush(std::string_view ending) override {
    if (!is_open_) return;
    LogFile::replace_with(file_, [](const File& output) { return write_fdr_log(fdr_mode(), output); });
    log_.close(ending);
    is_open_ = false;
  }

  char* slot(uint64_t index) const { return file_.base() + sizeof header_ + index * slot_size_; }

  static void take_back(Writer& writer) {
    writer.next -= sizeof(xray::FdrFunctionRecord);
    --writer.written;
    commit(writer);
    Unaligned& record = *reinterpret_cast<Unaligned*>(writer.next);
    const auto taken = __builtin_bit_cast(xray::FdrFunctionRecord, uint64_t{record});
    writer.last_time -= taken.delta;
    record = 0;
  }

  void put_event(Thread& thread, const Event& event) {
    const size_t room = event.data.size() + 2 * xray::kFdrMetadataSize;
    // llvm-xray refuses a whole log for one empty event.
    if (event.data.empty()) return;
    if (event.data.size() > slot_size_ || sizeof(xray::FdrExtents) + kPreamble + room > slot_size_) {
      if (!__atomic_exchange_n(&noted_oversize_, true, __ATOMIC_RELAXED))
        log_.note_incomplete("events larger than buffer_size are left out");
      return;
    }
    if (!has_room(thread, room)) return;
    Writer& writer = thread.state<Writer>();
    const auto delta = static_cast<int32_t>(advance(writer, g_clock.now())),
               size = static_cast<int32_t>(event.data.size());
    if (event.typed)
      put(writer,
          xray::FdrTypedEvent{.size = size, .delta = delta, .type = static_cast<uint16_t>(event.type)});
    else
      put(writer, xray::FdrCustomEvent{.size = size, .delta = delta});
    __builtin_memcpy(writer.next, event.data.data(), event.data.size());
    writer.next += event.data.size();
    commit(writer);
  }

  bool has_room(Thread& thread, size_t size) {
    const Writer& writer = thread.state<Writer>();
    return static_cast<size_t>(writer.end - writer.next) >= size || take_buffer(thread);
  }

  void give_back(Writer& writer) {
    if (writer.buffer != nullptr)
      in_use_[static_cast<uint64_t>(writer.buffer - slot(0)) / slot_size_] = false;
    writer.buffer = writer.next = writer.end = nullptr;
    writer.written += 1U << 30;  // No entry of the old buffer is the last record any more.
  }

  // The oldest slot that no thread is writing to.
  char* take_slot() {
    for (uint64_t tries = 0; tries < slot_count_; ++tries) {
      if (taken_ < slot_count_ && !file_.reserve(sizeof header_ + (taken_ + 1) * slot_size_))
        slot_count_ = taken_;
      if (slot_count_ == 0) break;
      if (taken_ == slot_count_)
        log_.note_incomplete("the ring wrapped, so only the last calls are there (buffer_max, buffer_size)");
      const uint64_t index = taken_++ % slot_count_;
      if (in_use_[index]) continue;
      in_use_[index] = true;
      return slot(index);
    }
    return nullptr;
  }

  [[gnu::noinline]] bool take_buffer(Thread& thread) {
    const Locked locked;
    if (!is_open_ || thread.generation != g_process.generation) return false;
    Writer& writer = thread.state<Writer>();
    give_back(writer);
    char* buffer = take_slot();
    if (buffer == nullptr) return false;
    const uint64_t stale = extent_of(buffer);
    extent_of(buffer) = 0;
    __builtin_memset(buffer + sizeof(xray::FdrExtents), 0, stale);
    writer.buffer = writer.next = buffer;
    writer.end = buffer + slot_size_;
    writer.last_time = g_clock.now();
    writer.cpu = current_cpu();
    const uint64_t microseconds = monotonic_nanoseconds() / 1000;
    put(writer, xray::FdrExtents{});
    put(writer, xray::FdrNewBuffer{.tid = logged_tid(thread)});
    put(writer, xray::FdrWallTime{.seconds = microseconds / 1'000'000,
                                  .microseconds = static_cast<uint32_t>(microseconds % 1'000'000)});
    put(writer, xray::FdrPid{.pid = g_process.pid});
    put(writer, xray::FdrNewCpu{.cpu = static_cast<uint16_t>(writer.cpu),
                                .tsc = g_clock.origin() + writer.last_time});
    commit(writer);
    return true;
  }

  xray::FileHeader header_ = {};
  uint64_t slot_size_ = sizeof(xray::FdrExtents), slot_count_ = 0, taken_ = 0, cursor_ = 0;
  bool* in_use_ = nullptr;
  bool noted_oversize_ = false;
};

constinit FdrMode g_mode;

}  // namespace

Mode& fdr_mode() { return g_mode; }

}  // namespace xraykit::runtime
