#include "write/incident_json.h"

namespace xraykit {
namespace {

JsonText stack_json(const Stack& stack) {
  return json_array(stack, [](const StackFrame& frame) {
    JsonWriter json;
    json.begin_object();
    write_frame_members(frame, json);
    json.end_object();
    return std::move(json).take();
  });
}

JsonText incident_json(const Incident& incident, const Process& process) {
  JsonWriter json;
  const auto text_if_any = [&](std::string_view key, const std::string& text) {
    if (!text.empty()) json.members(key, text);
  };
  json.begin_object();
  json.members("kind", incident_name(incident.kind), "process", incident.process, "pid", process.pid, "tid",
               incident.tid, "time_ns", incident.time);
  text_if_any("case", incident.test_case);
  if (incident.signal != 0)
    json.members("signal", signal_name(incident.signal), "caught", incident.was_caught);
  text_if_any("cause", incident.cause);
  // Other readers of JSON keep 53 bits of a number.
  if (incident.address) json.members("address", fmt::format("{:#x}", *incident.address));
  if (incident.peer != 0) json.members("sender_pid", incident.peer);
  if (!incident.file.empty()) json.members("file", incident.file, "line", incident.line);
  text_if_any("message", incident.message);
  json.members("stack", stack_json(incident.stack), "stack_is_whole", incident.stack_is_whole);
  if (!incident.exception.empty())
    json.members("exception", incident.exception, "thrown_at", stack_json(incident.thrown_at));
  json.members("last_calls", last_calls_json(incident.last_calls));
  json.end_object();
  return std::move(json).take();
}

}  // namespace

void write_frame_members(const StackFrame& frame, JsonWriter& json) {
  json.members("function", frame.function, "file", frame.file, "line", frame.line);
  if (!frame.module.empty()) json.members("module", frame.module);
  if (frame.is_library) json.members("library", true);
  if (frame.is_inlined) json.members("inlined", true);
  if (frame.is_first_line) json.members("first_line", true);
}

JsonText last_calls_json(const LastCalls& calls) {
  return json_array(calls, [](const RepeatedCalls& repeat) {
    return json_object("functions", json_array(repeat.functions, std::identity()), "times", repeat.times);
  });
}

JsonText state_json(const ThreadState& state) {
  JsonWriter json;
  json.begin_object();
  json.members("activity", activity_name(state.activity), "duration_ns", state.duration);
  if (state.activity >= ThreadState::Activity::kBlocked) json.members("wait", wait_name(state.wait));
  if (!state.lock.empty()) json.members("lock", state.lock);
  if (state.awaited_tid != 0)
    json.members("awaited_tid", state.awaited_tid, "awaited_has_ended", state.awaited_has_ended);
  json.end_object();
  return std::move(json).take();
}

JsonText incidents_json(const std::vector<Incident>& incidents, const std::vector<Process>& processes) {
  return json_array(incidents, [&](const Incident& incident) {
    return incident_json(incident, processes[incident.process]);
  });
}

}  // namespace xraykit
