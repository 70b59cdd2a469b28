#include "read/incident_json.h"

namespace xraykit::stored {
namespace {

Stack read_stack(element owner, std::string_view key) {
  Stack stack;
  for_each(owner, key, [&](element frame) {
    stack.push_back({text(frame, "function"), text(frame, "file"), small_number(frame, "line"),
                     text(frame, "module"), member_or(frame, "library", false),
                     member_or(frame, "inlined", false)});
  });
  return stack;
}

Incident read_incident(element stored) {
  const std::string address = text(stored, "address");
  return {.kind = named(text(stored, "kind"), Incident::Kind::kAssertion, incident_name),
          .process = small_number(stored, "process"),
          .tid = small_number(stored, "tid"),
          .time = number(stored, "time_ns"),
          .test_case = text(stored, "case"),
          .signal = signal_named(text(stored, "signal")),
          .cause = text(stored, "cause"),
          .address = address.empty() ? std::nullopt
                                     : std::optional<uint64_t>(std::strtoull(address.c_str(), nullptr, 16)),
          .peer = small_number(stored, "sender_pid"),
          .was_caught = member_or(stored, "caught", false),
          .file = text(stored, "file"),
          .line = small_number(stored, "line"),
          .message = text(stored, "message"),
          .stack = read_stack(stored, "stack"),
          .stack_is_whole = member_or(stored, "stack_is_whole", false),
          .exception = text(stored, "exception"),
          .thrown_at = read_stack(stored, "thrown_at"),
          .last_calls = read_last_calls(stored)};
}

}  // namespace

LastCalls read_last_calls(element owner) {
  LastCalls calls;
  for_each(owner, "last_calls", [&](element stored) {
    RepeatedCalls& repeat = calls.emplace_back(RepeatedCalls{.times = number(stored, "times")});
    for_each(stored, "functions",
             [&](element name) { repeat.functions.emplace_back(std::string_view(name)); });
  });
  return calls;
}

std::vector<Incident> read_incidents(element owner, size_t processes) {
  std::vector<Incident> incidents;
  for_each(owner, "incidents", [&](element stored) {
    require(incidents.emplace_back(read_incident(stored)).process < processes, "an incident has no process");
  });
  return incidents;
}

ThreadState read_state(element state) {
  return {named(text(state, "activity"), ThreadState::Activity::kPolling, activity_name),
          number(state, "duration_ns"),
          named(text(state, "wait"), WaitKind::kIo, wait_name),
          text(state, "lock"),
          small_number(state, "awaited_tid"),
          member_or(state, "awaited_has_ended", false)};
}

}  // namespace xraykit::stored
