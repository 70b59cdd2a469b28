#include "analysis/events/call_matcher.h"

namespace xraykit {

Notes Repairs::notes(bool open_calls_dropped) const {
  Notes notes;
  const auto add = [&](const char* key, uint64_t count, const char* text) {
    if (count != 0) notes.add({key, text, count});
  };
  add("stray_exits", stray_exits,
      "exits have no entry and were skipped (the log began, wrapped or forked inside those calls)");
  add("missed_exits", missed_exits,
      "calls have no exit and were ended with their callers (an exception, longjmp or tail call)");
  add("open_calls", open_calls,
      open_calls_dropped ? "calls never returned and are left out; 'xraykit stack --open' lists them"
                         : "calls never returned, and are timed up to the last record");
  add("reversed_calls", reversed_calls,
      "calls end before they begin, as the clock stepped back; the difference is their duration");
  add("repeated_records", repeated_records, "records that a forked child wrote again were dropped");
  return notes;
}

void StackContents::truncate(size_t depth) {
  for (; functions_.size() > depth; functions_.pop_back())
    --counts_[static_cast<uint32_t>(functions_.back())];
}

void StackContents::push(int32_t function) {
  functions_.push_back(function);
  ++counts_[static_cast<uint32_t>(function)];
}

bool StackContents::contains(int32_t function) const {
  const auto entry = counts_.find(static_cast<uint32_t>(function));
  return entry != counts_.end() && entry->second != 0;
}

}  // namespace xraykit
