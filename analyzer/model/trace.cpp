#include "model/trace.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/parallel.h"
#include "support/pool.h"
#include "support/progress.h"
#include "support/text.h"

namespace xraykit {
namespace {

// Text stays as it is, less the NUL that ends a C string. In anything else, odd bytes are spelled out.
std::string payload_text(std::string_view payload) {
  if (payload.size() > 1 && payload.find('\0') == payload.size() - 1) payload.remove_suffix(1);
  if (valid_utf8(payload) == payload) return printable(payload);
  std::string text;
  for (const char c : payload)
    text += c >= ' ' && c < 0x7f ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  return text;
}

}  // namespace

EventDetail EventBatch::detail(const Event& event) const {
  if (!event.has_detail) return {};
  const auto index = static_cast<uint32_t>(&event - events_.data());
  const StoredDetail& stored = *std::ranges::lower_bound(details_, index, {}, &StoredDetail::event);
  return {stored.type, std::span(arguments_).subspan(stored.first_argument, stored.argument_count),
          stored.payload};
}

void EventBatch::reset(size_t capacity) {
  if (events_.size() < capacity) events_.resize(capacity);
  size_ = 0;
  runs_.clear();
  details_.clear();
  arguments_.clear();
  notes = {};
}

void EventBatch::commit(ThreadId thread, const Event* end) {
  const uint32_t begin = std::exchange(size_, static_cast<uint32_t>(end - events_.data()));
  if (begin == size_) return;
  if (runs_.empty() || runs_.back().thread != thread) runs_.push_back({thread, begin});
  runs_.back().end = size_;
}

EventBatch::StoredDetail& EventBatch::last_detail() {
  if (!std::exchange(events_[size_ - 1].has_detail, true))
    details_.push_back({.event = size_ - 1, .first_argument = arguments_.size()});
  return details_.back();
}

void EventBatch::add_argument(uint64_t argument) {
  ++last_detail().argument_count;
  arguments_.push_back(argument);
  if (Event& event = events_[size_ - 1]; event.kind == Event::Kind::kEnter)
    event.kind = Event::Kind::kEnterWithArgument;
}

void EventBatch::set_payload(uint16_t type, std::string_view payload) {
  StoredDetail& stored = last_detail();
  stored.type = type;
  stored.payload = payload;
}

std::vector<FunctionRef> name_by_id(std::span<const int32_t> ids, Notes&) {
  std::vector<FunctionRef> functions;
  for (const int32_t id : ids) {
    const std::string name = fmt::format("#{}", id);
    functions.push_back(std::make_shared<Function>(Function{.symbol = name, .name = name, .xray_id = id}));
  }
  return functions;
}

Notes for_each_batch(const Trace& trace, const std::function<void(const EventBatch&)>& consume) {
  Notes notes;
  Pool<EventBatch> batches;
  Progress progress("reading " + printable(trace.name), trace.events->batch_count());
  parallel_in_order(trace.events->batch_count(), [&](size_t index) {
    std::shared_ptr<EventBatch> batch = batches.borrow();
    trace.events->read(index, *batch);
    return [&, index, batch = std::move(batch)] {
      consume(*batch);
      notes += batch->notes;
      progress.advance_to(index + 1);
    };
  });
  return notes;
}

Profile empty_profile(const Trace& trace, std::span<const ThreadId> threads) {
  const LogContext& context = trace.context;
  Profile profile = {.ticks_per_second = trace.header.ticks_per_second, .notes = trace.notes};
  std::map<uint32_t, uint32_t> by_pid;
  const auto process_of = [&](uint32_t pid) {
    const auto [entry, added] = by_pid.try_emplace(pid, static_cast<uint32_t>(profile.processes.size()));
    if (added)
      profile.processes.push_back(pid == context.process.pid ? context.process : Process{.pid = pid});
    return entry->second;
  };
  if (context.known) process_of(context.process.pid);
  for (const ThreadId& thread : threads) {
    const auto name = context.thread_names.find(thread.tid);
    profile.threads.push_back({.process = process_of(thread.pid),
                               .tid = thread.tid,
                               .name = name != context.thread_names.end() ? name->second : ""});
  }
  return profile;
}

std::string mark_name(const Event& event, const EventDetail& detail) {
  if (event.kind == Event::Kind::kCustom) return "custom event: " + payload_text(detail.payload);
  if (event.kind == Event::Kind::kTyped)
    return fmt::format("typed event {}: {}", detail.type, payload_text(detail.payload));
  return detail.arguments.empty() ? "" : fmt::format("argument: {}", fmt::join(detail.arguments, ", "));
}

}  // namespace xraykit
