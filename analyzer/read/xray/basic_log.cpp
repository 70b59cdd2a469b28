#include <algorithm>

#include "read/xray/event_log.h"

namespace xraykit {
namespace {

using namespace formats::xray;

constexpr size_t kRecordSize = sizeof(BasicFunctionRecord);

// No thread has id 0 at time 0 in function 0: the runtime reserved this record and never filled it.
bool is_hole(const BasicFunctionRecord& record) {
  return record.tsc == 0 && record.function == 0 && record.tid == 0 && record.pid == 0 &&
         record.kind == CallKind::kEnter;
}

bool is_call(const BasicFunctionRecord& record) {
  return record.type == kFunctionRecord && record.kind <= CallKind::kEnterWithArgument && !is_hole(record);
}

class BasicLog final : public EventSource {
 public:
  BasicLog(const LogBytes& log, bool skip_damage)
      : log_(log),
        end_(log.size() - log.size() % kRecordSize),
        has_pids_(read_log_header(log).version >= 3),
        skip_damage_(skip_damage) {}

  // The first batch is one record short, for the header, so that batches end on page boundaries.
  size_t batch_count() const override { return (end_ + kBatchBytes - 1) / kBatchBytes; }

  void read(size_t index, EventBatch& batch) const override {
    const size_t begin = std::max(index * kBatchBytes, sizeof(FileHeader));
    const size_t end = std::min(end_, (index + 1) * kBatchBytes);
    batch.reset((end - begin) / kRecordSize);
    size_t at = begin;
    // The batch before has taken the arguments of its last call.
    while (index != 0 && at < end && is_argument(at)) at += kRecordSize;
    while (at < end || (at < end_ && at > begin && !batch.events().empty() && is_argument(at))) {
      const auto record = log_.load<BasicFunctionRecord>(at);
      if (is_call(record)) {
        at = read_calls({record.pid, record.tid}, at, end, batch);
        continue;
      }
      if (record.type == kArgumentRecord)
        read_argument(log_.load<BasicArgumentRecord>(at), batch);
      else if (record.type != kUnfinishedRecord && (record.type != kFunctionRecord || !is_hole(record)))
        report_damage(
            log_, at,
            fmt::format("no record has type {} and kind {}", record.type, static_cast<int>(record.kind)),
            skip_damage_, batch.notes);
      at += kRecordSize;
    }
    log_.release(begin, end);
  }

 private:
  static constexpr size_t kBatchBytes = kBatchEvents * kRecordSize;

  bool is_argument(size_t at) const { return log_.load<uint16_t>(at) == kArgumentRecord; }

  // Reads one thread's function records, and returns where they end.
  size_t read_calls(ThreadId thread, size_t at, size_t end, EventBatch& batch) const {
    const char* const bytes = log_.bytes().data();
    Event* next = batch.free_space();
    for (BasicFunctionRecord record; at < end; at += kRecordSize) {
      std::memcpy(&record, bytes + at, sizeof record);
      if (record.tid != thread.tid || record.pid != thread.pid || !is_call(record)) break;
      *next++ = {record.tsc, record.function, record.cpu, static_cast<Event::Kind>(record.kind)};
    }
    batch.commit(thread, next);
    return at;
  }

  void read_argument(const BasicArgumentRecord& record, EventBatch& batch) const {
    const bool belongs = !batch.events().empty() && batch.events().back().function == record.function &&
                         batch.runs().back().thread.tid == record.tid &&
                         (!has_pids_ || batch.runs().back().thread.pid == record.pid);
    if (belongs)
      batch.add_argument(record.argument);
    else
      batch.notes.add({"stray_arguments", "arguments belong to no logged call and were skipped", 1});
  }

  LogBytes log_;
  size_t end_;
  bool has_pids_;
  bool skip_damage_;
};

}  // namespace

std::unique_ptr<EventSource> basic_log_events(const LogBytes& log, bool skip_damage, Notes& notes) {
  if (log.size() % kRecordSize != 0) notes.add(cut_off_note(log));
  return std::make_unique<BasicLog>(log, skip_damage);
}

}  // namespace xraykit
