#include "analysis/events/time_order.h"

#include <algorithm>

#include "support/progress.h"

namespace xraykit {
namespace {

using Position = std::pair<uint64_t, size_t>;  // A time, then a batch's index.

// One batch, giving up its events in order of time.
class Cursor {
 public:
  Cursor(const Trace& trace, size_t index) : index_(index) {
    trace.events->read(index, batch_);
    for (const EventBatch::Run& run : batch_.runs())
      for (const Event& event : batch_.events(run)) order_.push_back({&event, run.thread});
    const auto time = [](const Entry& entry) { return entry.event->tsc; };
    if (!std::ranges::is_sorted(order_, {}, time)) std::ranges::stable_sort(order_, {}, time);
  }

  bool done() const { return next_ == order_.size(); }
  Position position() const { return {order_[next_].event->tsc, index_}; }
  void hand_over(const EventHandler& handle) {
    const Entry& entry = order_[next_++];
    handle(entry.thread, *entry.event, batch_.detail(*entry.event));
  }

 private:
  struct Entry {
    const Event* event;
    ThreadId thread;
  };

  size_t index_;
  EventBatch batch_;
  std::vector<Entry> order_;
  size_t next_ = 0;
};

void merge_batches(const Trace& trace, const std::vector<Position>& starts, const EventHandler& handle) {
  std::vector<std::unique_ptr<Cursor>> heap;
  const auto later = [](const auto& a, const auto& b) { return a->position() > b->position(); };
  Progress progress("writing", starts.size());
  for (size_t opened = 0; opened < starts.size() || !heap.empty();) {
    if (opened < starts.size() && (heap.empty() || starts[opened] < heap.front()->position())) {
      heap.push_back(std::make_unique<Cursor>(trace, starts[opened++].second));
      progress.advance_to(opened);
    } else {
      std::ranges::pop_heap(heap, later);
      heap.back()->hand_over(handle);
    }
    if (heap.back()->done())
      heap.pop_back();
    else
      std::ranges::push_heap(heap, later);
  }
}

}  // namespace

Notes for_each_event(const Trace& trace, EventOrder order, const EventHandler& handle) {
  if (order == EventOrder::kStored)
    return for_each_batch(trace, [&](const EventBatch& batch) {
      for (const EventBatch::Run& run : batch.runs())
        for (const Event& event : batch.events(run)) handle(run.thread, event, batch.detail(event));
    });

  std::vector<Position> starts;
  size_t index = 0;
  Notes notes = for_each_batch(trace, [&](const EventBatch& batch) {
    if (!batch.events().empty())
      starts.emplace_back(std::ranges::min(batch.events(), {}, &Event::tsc).tsc, index);
    ++index;
  });
  std::ranges::sort(starts);
  merge_batches(trace, starts, handle);
  return notes;
}

}  // namespace xraykit
