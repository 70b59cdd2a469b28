#pragma once

#include <deque>
#include <string>
#include <vector>

#include "model/trace.h"

namespace xraykit {

// Events held in memory, for inputs that cannot be read a piece at a time.
class StoredEvents final : public EventSource {
 public:
  void add(ThreadId thread, const Event& event, const EventDetail& detail = {});

  size_t batch_count() const override { return batches_.size(); }
  void read(size_t index, EventBatch& batch) const override { batch = batches_[index]; }

 private:
  std::vector<EventBatch> batches_;
  size_t room_ = 0;  // In the last batch.
  std::deque<std::string> payloads_;
};

// A profile's timeline as a trace. Function i gets the id i + 1, and marks become custom events.
Trace trace_of_timeline(const Profile& profile);

// The same events in order of time, ties in their old order.
Trace sorted_by_time(Trace trace);

}  // namespace xraykit
