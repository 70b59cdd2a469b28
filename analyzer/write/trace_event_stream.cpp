// Streams every call of a trace as Chrome trace JSON.
//
// A parent goes before its children, so its end must be known at its entry. Within a batch that is a matter
// of waiting; a first pass finds the ends of the few calls that outlive their batch. In the second, each core
// takes a batch, matches it when its turn comes, then formats and compresses it while the next is matched.
#include <algorithm>
#include <atomic>

#include "analysis/events/survey.h"
#include "support/parallel.h"
#include "support/pool.h"
#include "support/progress.h"
#include "support/text.h"
#include "write/trace_event.h"
#include "write/trace_event_format.h"

namespace xraykit {
namespace {

// One batch on its way out.
struct Work {
  struct Slice {
    uint64_t start, end;
    int32_t function;
    uint32_t thread, depth;
  };

  EventBatch batch;
  std::vector<Slice> slices;  // The calls that begin in it.
  std::vector<std::pair<uint32_t, Mark>> marks;
  std::string text;
  OutputPiece piece;
};

class SliceCollector {
 public:
  using Call = NumberedCall;

  explicit SliceCollector(const Survey& survey)
      : survey_(survey),
        clock_(survey.outline.ticks_per_second, survey.start),
        nesting_(survey.outline.threads.size()) {}

  void begin(Work& work) {
    work_ = &work;
    work.slices.clear();
    work.marks.clear();
  }

  Call enter(Whereabouts where, int32_t id, Call&) {
    work_->slices.push_back({where.now, where.now, id, where.thread, where.depth});
    return {first_ + work_->slices.size() - 1};
  }

  void leave(Whereabouts where, const Call& call, uint64_t, CallEnd) {
    if (call.number >= first_) work_->slices[call.number - first_].end = where.now;
  }

  void detail(Whereabouts where, const Event& event, const EventBatch& batch) {
    Mark mark = {clock_(std::max(where.now, event.tsc)), mark_name(event, batch.detail(event))};
    if (!mark.name.empty()) work_->marks.emplace_back(where.thread, std::move(mark));
  }

  // Completes the batch's slices, and turns their ticks into nanoseconds.
  void end() {
    const auto& late = survey_.late_ends;
    for (; next_late_ < late.size() && late[next_late_].first < first_ + work_->slices.size(); ++next_late_)
      work_->slices.at(late[next_late_].first - first_).end = late[next_late_].second;
    first_ += work_->slices.size();
    for (Work::Slice& slice : work_->slices)
      std::tie(slice.start, slice.end) =
          nesting_.at(slice.thread).place(clock_(slice.start), clock_(slice.end), slice.depth);
  }

 private:
  const Survey& survey_;
  trace_event::RunClock clock_;
  std::vector<trace_event::Nesting> nesting_;  // By thread.
  Work* work_ = nullptr;
  uint64_t first_ = 0;  // The number of the batch's first call.
  size_t next_late_ = 0;
};

// Lets batches through a section one at a time, in order.
class Turn {
 public:
  Turn(std::atomic<uint32_t>& next, size_t index) : next_(next), index_(static_cast<uint32_t>(index)) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  void wait() const {
    for (uint32_t seen = next_; seen != index_; seen = next_) next_.wait(seen);
  }

  // Also after a failure, or later batches would wait for ever.
  ~Turn() {
    wait();
    ++next_;
    next_.notify_all();
  }

 private:
  std::atomic<uint32_t>& next_;
  uint32_t index_;
};

struct Vocabulary {
  const IdIndex& functions;
  std::vector<std::string> names;  // As JSON, in the order of `functions`.
  std::vector<std::string> rows;   // By thread.
};

void encode(Work& work, const Vocabulary& words, const Output& out) {
  constexpr size_t kStaysInCache = size_t{192} << 10;
  work.piece.start(out);
  const auto hand_over = [&] {
    work.piece.write(work.text);
    work.text.clear();
  };
  for (const Work::Slice& slice : work.slices) {
    trace_event::append_call(work.text, words.rows.at(slice.thread),
                             words.names[words.functions.at(slice.function)], slice.start, slice.end);
    if (work.text.size() >= kStaysInCache) hand_over();
  }
  for (const auto& [thread, mark] : work.marks)
    trace_event::append_mark(work.text, words.rows.at(thread), json_string(mark.name), mark.time);
  hand_over();
  work.piece.finish();
}

void write_events(const Trace& trace, const Survey& survey, const Vocabulary& words, Output& out) {
  SliceCollector collector(survey);
  CallMatcher matcher(trace, collector);
  Pool<Work> pool;
  std::atomic<uint32_t> next_to_match = 0;
  Progress progress("writing", trace.events->batch_count());
  parallel_in_order(trace.events->batch_count(), [&](size_t index) {
    std::shared_ptr<Work> work;
    {
      const Turn turn(next_to_match, index);
      work = pool.borrow();
      trace.events->read(index, work->batch);
      turn.wait();
      collector.begin(*work);
      matcher.match(work->batch);
      collector.end();
    }
    encode(*work, words, out);
    return [&, index, work] {
      out.write(work->piece);
      progress.advance_to(index + 1);
    };
  });
}

}  // namespace

Notes write_trace_event(const Trace& trace, Output& out) {
  Survey survey = survey_trace(trace);
  Notes& notes = survey.outline.notes;
  Vocabulary words = {survey.functions};
  for (const FunctionRef& function : trace.name_functions(survey.functions.ids(), notes))
    words.names.push_back(json_string(function->name));
  words.rows =
      trace_event::write_opening(survey.outline, std::vector<bool>(survey.outline.threads.size(), true), out);
  write_events(trace, survey, words, out);
  trace_event::write_closing(notes, out);
  trace_event::note_viewer_limits(survey.calls + survey.marks, survey.depth, notes);
  return notes;
}

}  // namespace xraykit
