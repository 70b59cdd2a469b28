#include "write/json_parts.h"

#include <nlohmann/json.hpp>

#include "write/incident_json.h"

namespace xraykit {
namespace {

using Json = nlohmann::ordered_json;

JsonText dump(const Json& json) { return {json.dump(-1, ' ', false, Json::error_handler_t::replace)}; }

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json note_value(const Note& note) {
  return {{"key", note.key}, {"text", note.text}, {"count", note.count}, {"lower_bound", note.lower_bound}};
}

Json process_value(const Process& process) {
  Json value = {{"name", process.name},
                {"pid", process.pid},
                {"parent_pid", process.parent_pid},
                {"ending", ending_name(process.ending)},
                {"start_ns", process.start},
                {"end_ns", process.end},
                {"unix_start_ns", process.unix_start_ns},
                {"instrumentation", process.instrumentation}};
  if (!process.arguments.empty()) value["arguments"] = process.arguments;
  if (process.signal != 0) value["signal"] = signal_name(process.signal);
  if (process.exit_code) value["exit_code"] = *process.exit_code;
  if (process.killed_by != 0) value["killed_by"] = process.killed_by;
  return value;
}

Json verdict_value(const Test& test) {
  Json value = {{"name", test.name},
                {"status", status_name(test.status)},
                {"timed_out", test.timed_out},
                {"duration_ns", test.duration}};
  if (!test.case_of.empty()) value["case_of"] = test.case_of;
  if (test.round != 0) value["round"] = test.round;
  if (test.is_fixture) value["fixture"] = true;
  if (!test.provides.empty()) value["provides"] = test.provides;
  if (!test.needs.empty()) value["needs"] = test.needs;
  if (test.is_flaky) value["flaky"] = true;
  if (test.retried) value["retried"] = true;
  if (test.duration_step != 0) value["duration_step_ns"] = test.duration_step;
  return value;
}

Json open_stack_value(const OpenStack& stack, const Test& test, const FunctionTable& functions) {
  constexpr size_t kMostCalls = 100;  // The profile has them all.
  const std::span calls = std::span(stack.calls).last(std::min(stack.calls.size(), kMostCalls));
  return {{"pid", test.processes[stack.process].pid},
          {"tid", stack.tid},
          {"thread", stack.thread_name},
          {"depth", stack.calls.size()},
          {"state", Json::parse(state_json(stack.state).text)},
          {"calls", array_of(calls, [&](const Span& call) { return functions[call.function].name; })},
          {"call_lines", array_of(calls, [](const Span& call) { return call.call_line; })}};
}

}  // namespace

JsonText notes_json(const Notes& notes) { return dump(array_of(notes.all(), note_value)); }

JsonText processes_json(const std::vector<Process>& processes) {
  return dump(array_of(processes, process_value));
}

JsonText modules_json(const ModuleBuilds& modules) {
  return dump(array_of(modules.all(), [](const auto& module) {
    return Json{
        {"name", module.first}, {"built_with", module.second.ways}, {"left_out", module.second.left_out}};
  }));
}

JsonText verdict_json(const Test& test) { return dump(verdict_value(test)); }

JsonText test_json(const Test& test, const FunctionTable& run_functions) {
  Json value = verdict_value(test);
  value["directory"] = test.directory;
  value["traced"] = test.has_trace();
  value["calls"] = test.calls;
  value["traced_ns"] = test.traced;
  value["overhead_ns"] = test.overhead;
  if (test.measures_cpu) {
    value["cpu_ns"] = test.cpu;
    value["wait_ns"] = test.wait();
    value["waits"] = array_of(test.holdups, [&](const Holdup& holdup) {
      const Function& function = run_functions[holdup.function];
      return Json{{"kind", wait_name(holdup.kind)},
                  {"wait_ns", holdup.duration},
                  {"function", function.name},
                  {"file", function.file},
                  {"line", function.line}};
    });
  }
  value["processes"] = array_of(test.processes, process_value);
  value["open_stacks"] = array_of(
      test.open_stacks, [&](const OpenStack& stack) { return open_stack_value(stack, test, run_functions); });
  if (!test.incidents.empty())
    value["incidents"] = Json::parse(incidents_json(test.incidents, test.processes).text);
  value["notes"] = array_of(test.notes.all(), note_value);
  return dump(value);
}

JsonText build_json(const BuildTime& build) {
  const auto step_value = [](const BuildTime::Step& step) {
    return Json{{"name", step.name}, {"duration_ns", step.duration}};
  };
  return dump({{"duration_ns", build.duration},
               {"busy_ns", build.busy},
               {"slowest", array_of(build.slowest, step_value)},
               {"headers", array_of(build.headers, step_value)},
               {"templates", array_of(build.templates, step_value)},
               {"trace", build.trace}});
}

}  // namespace xraykit
