// An FDR log is indexed first, so that its buffers can be put in order of time and read in parallel.
#include <algorithm>

#include "read/xray/fdr_file.h"

namespace xraykit {
namespace {

using namespace formats::xray;

constexpr size_t kBatchBytes = EventSource::kBatchEvents * sizeof(FdrFunctionRecord);

// What earlier records mean for the next one.
struct Running {
  ThreadId thread;
  uint16_t cpu = 0;
  uint64_t tsc = 0;
  int32_t function = 0;  // An event is put down to the function of the record before it.
};

// A buffer, or a batch's worth of a large one.
struct Piece {
  FdrBuffer buffer;
  size_t begin = 0;
  size_t end = 0;
  Running running;
  uint64_t buffer_start = 0;  // The buffer's first timestamp.
};

uint64_t advanced(uint64_t tsc, int32_t delta) { return tsc + static_cast<uint64_t>(int64_t{delta}); }

// Applies the record at `at`, and returns the event that it is, if any.
std::optional<Event> apply(const FdrFile& file, size_t at, Running& running) {
  const LogBytes& log = file.log();
  if (file.is_function(at)) {
    const auto record = log.load<FdrFunctionRecord>(at);
    if (record.word == 0 && record.delta == 0) return std::nullopt;  // Padding.
    running.function = static_cast<int32_t>(record.function());
    return Event{running.tsc += record.delta, running.function, running.cpu,
                 static_cast<Event::Kind>(record.kind())};
  }
  switch (file.tag(at)) {
    case FdrTag::kNewBuffer:
      running.thread.tid = log.load<FdrNewBuffer>(at).tid;
      if (file.version() >= 2) running.thread.pid = running.thread.tid;
      break;
    case FdrTag::kPid:
      running.thread.pid = log.load<FdrPid>(at).pid;
      break;
    case FdrTag::kTscWrap:
      running.tsc = log.load<FdrTscWrap>(at).tsc;
      break;
    case FdrTag::kNewCpu:
      running.cpu = log.load<FdrNewCpu>(at).cpu;
      running.tsc = log.load<FdrNewCpu>(at).tsc;
      break;
    case FdrTag::kCustomEvent:
      if (const auto old = log.load<FdrOldCustomEvent>(at); file.version() < 5)
        return Event{old.tsc, running.function, file.version() == 4 ? old.cpu : running.cpu,
                     Event::Kind::kCustom};
      running.tsc = advanced(running.tsc, log.load<FdrCustomEvent>(at).delta);
      return Event{running.tsc, running.function, running.cpu, Event::Kind::kCustom};
    case FdrTag::kTypedEvent:
      running.tsc = advanced(running.tsc, log.load<FdrTypedEvent>(at).delta);
      return Event{running.tsc, running.function, running.cpu, Event::Kind::kTyped};
    default:
      break;
  }
  return std::nullopt;
}

class FdrLog final : public EventSource {
 public:
  FdrLog(const LogBytes& log, bool skip_damage, Notes& notes) : file_(log, skip_damage) {
    size_t from = sizeof(FileHeader);
    while (const std::optional<FdrBuffer> buffer = file_.next_buffer(from, notes)) {
      index_buffer(*buffer, notes);
      release_up_to(buffer->end);
    }
    // After the ring wraps, the oldest buffer lies in the middle of the file.
    std::ranges::stable_sort(pieces_, {}, &Piece::buffer_start);
    size_t bytes = 0;
    for (size_t piece = 0; piece < pieces_.size(); ++piece) {
      bytes += pieces_[piece].end - pieces_[piece].begin;
      if (bytes < kBatchBytes && piece + 1 < pieces_.size()) continue;
      batch_starts_.push_back(piece + 1);
      bytes = 0;
    }
  }

  size_t batch_count() const override { return batch_starts_.size() - 1; }

  void read(size_t index, EventBatch& batch) const override {
    const auto pieces =
        std::span(pieces_).subspan(batch_starts_[index], batch_starts_[index + 1] - batch_starts_[index]);
    size_t capacity = 0;
    for (const Piece& piece : pieces)
      capacity += std::min(piece.end - piece.begin, kBatchBytes) / sizeof(FdrFunctionRecord) + 1;
    batch.reset(capacity);
    for (const Piece& piece : pieces) read_piece(piece, batch);
    release(pieces);
  }

 private:
  // Reads the records that open the buffer. The rest is only read here if the buffer must be split.
  void index_buffer(const FdrBuffer& buffer, Notes& notes) {
    Piece piece = {buffer, buffer.begin, buffer.end};
    Running running;
    bool started = false;
    for (size_t at = buffer.begin, size = 0;
         at < piece.end && !(started && piece.end - piece.begin <= kBatchBytes); at += size) {
      size = file_.record_size(at, buffer, notes);
      if (size == 0) {
        piece.end = at;
        break;
      }
      if (started && at - piece.begin >= kBatchBytes && file_.tag(at) != FdrTag::kArgument) {
        pieces_.push_back(piece);
        pieces_.back().end = piece.begin = at;
        piece.running = running;
        release_up_to(at);
      }
      const bool is_event = apply(file_, at, running).has_value();
      if (!started) piece.buffer_start = running.tsc;
      started |= is_event || file_.tag(at) == FdrTag::kNewCpu;
    }
    if (started) pieces_.push_back(piece);
  }

  void read_piece(const Piece& piece, EventBatch& batch) const {
    Running running = piece.running;
    const size_t earlier_events = batch.events().size();
    for (size_t at = piece.begin, size = 0; (at = read_calls(at, piece.end, running, batch)) < piece.end;
         at += size) {
      size = file_.record_size(at, piece.buffer, batch.notes);
      if (size == 0 || file_.tag(at) == FdrTag::kEndOfBuffer) return;
      if (const std::optional<Event> event = apply(file_, at, running)) {
        batch.add(running.thread, *event);
        const uint16_t type =
            event->kind == Event::Kind::kTyped ? file_.log().load<FdrTypedEvent>(at).type : uint16_t{0};
        if (!file_.is_function(at)) batch.set_payload(type, file_.payload(at, size));
      } else if (file_.tag(at) == FdrTag::kArgument && batch.events().size() > earlier_events) {
        batch.add_argument(file_.log().load<FdrArgument>(at).value);
      }
    }
  }

  // The fast path through ordinary function records. Returns where they end.
  size_t read_calls(size_t at, size_t end, Running& running, EventBatch& batch) const {
    constexpr uint32_t kMetadataOrBadKind = 0b1001;
    const char* const bytes = file_.log().bytes().data();
    const uint16_t cpu = running.cpu;
    uint64_t tsc = running.tsc;
    Event* next = batch.free_space();
    for (FdrFunctionRecord record; at + sizeof record <= end; at += sizeof record) {
      std::memcpy(&record, bytes + at, sizeof record);
      if ((record.word & kMetadataOrBadKind) != 0 || record.word == 0) break;
      *next++ = {tsc += record.delta, static_cast<int32_t>(record.function()), cpu,
                 static_cast<Event::Kind>(record.kind())};
    }
    if (next != batch.free_space()) running.function = next[-1].function;
    running.tsc = tsc;
    batch.commit(running.thread, next);
    return at;
  }

  void release_up_to(size_t offset) {
    constexpr size_t kStride = size_t{8} << 20;
    if (offset >= released_ + kStride) file_.log().release(std::exchange(released_, offset), offset);
  }

  // Neighbours in the file go together.
  void release(std::span<const Piece> pieces) const {
    size_t begin = pieces.front().begin, end = begin;
    for (const Piece& piece : pieces) {
      if (piece.begin < end || piece.begin > end + kBatchBytes)
        file_.log().release(std::exchange(begin, piece.begin), end);
      end = piece.end;
    }
    file_.log().release(begin, end);
  }

  FdrFile file_;
  std::vector<Piece> pieces_;
  std::vector<size_t> batch_starts_ = {0};  // Indices into pieces_, and its size.
  size_t released_ = 0;
};

}  // namespace

std::unique_ptr<EventSource> fdr_log_events(const LogBytes& log, bool skip_damage, Notes& notes) {
  return std::make_unique<FdrLog>(log, skip_damage, notes);
}

}  // namespace xraykit
