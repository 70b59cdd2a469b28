#include "write/profile_json.h"

#include <algorithm>

#include "formats/report.h"
#include "write/incident_json.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

// Other readers of JSON keep 53 bits, so "no call was timed" is not written as the largest integer.
uint64_t stored_min(const CallStats& stats) { return std::min(stats.min, stats.max + 1); }

void write_function(const Function& function, JsonWriter& json) {
  json.break_line();
  json.begin_object();
  json.members("symbol", function.symbol);
  if (function.name != function.symbol) json.members("name", function.name);
  if (!function.file.empty()) json.members("file", function.file);
  if (function.line != 0) json.members("line", function.line);
  if (function.column != 0) json.members("column", function.column);
  if (function.xray_id > 0) json.members("xray_id", function.xray_id);
  if (function.local) json.members("local", true);
  if (function.kind != Function::Kind::kCode) json.members("kind", kind_name(function.kind));
  json.end_object();
}

JsonText step(FunctionId& last, FunctionId next) {
  return {std::to_string(int64_t{next} - std::exchange(last, next))};
}

void write_functions(const Profile& profile, std::span<const std::optional<FunctionId>> stored,
                     JsonWriter& json) {
  json.key("functions").begin_array();
  for (FunctionId id = 0, last = 0; id < profile.functions.size(); ++id)
    if (const std::optional<FunctionId> place = id < stored.size() ? stored[id] : std::nullopt)
      json.value(step(last, *place));
    else
      write_function(profile.functions[id], json);
  json.end_array();
  json.key("latencies").begin_array();
  for (FunctionId id = 0; id < profile.latencies.size(); ++id) {
    if (profile.latencies[id].bins().empty()) continue;
    json.begin_array();
    json.value(id);
    uint32_t before = 0;
    for (const Histogram::Bin& bin : profile.latencies[id].bins()) {
      json.value(bin.bucket - std::exchange(before, bin.bucket));
      json.value(bin.calls);
    }
    json.end_array();
  }
  json.end_array();
}

bool is_untimed(const PathlessCalls& calls) {
  return calls.self == 0 && calls.outermost_total == 0 &&
         calls.stats == CallStats{.count = calls.stats.count, .guessed = calls.stats.guessed};
}

void write_pathless(const Thread& thread, JsonWriter& json) {
  json.key("folded").begin_array();
  for (const PathlessCalls& calls : thread.pathless) {
    const CallStats& stats = calls.stats;
    if (is_untimed(calls)) continue;
    json.break_line();
    json.numbers({calls.caller, calls.callee, stats.count, stats.timed, stats.unfinished, stats.total,
                  stats.overhead, stored_min(stats), stats.max, calls.self, calls.outermost_total,
                  stats.off_cpu, stats.wait, stats.guessed});
  }
  json.end_array();
  json.key("untimed").begin_array();
  FunctionId last = 0;
  for (const PathlessCalls& calls : thread.pathless) {
    if (!is_untimed(calls)) continue;
    json.begin_array();
    json.value(calls.caller);
    json.value(step(last, calls.callee));
    json.value(calls.stats.count);
    json.value(calls.stats.guessed);
    json.end_array();
  }
  json.end_array();
}

void write_calls(const Thread& thread, JsonWriter& json) {
  json.key("nodes").begin_array();
  for (NodeId id = 1; id < thread.tree.size(); ++id) {
    const auto& [parent, function, stats] = thread.tree[id];
    json.break_line();
    json.numbers({parent, function, stats.count, stats.timed, stats.unfinished, stats.total, stats.overhead,
                  stored_min(stats), stats.max, stats.off_cpu, stats.wait, stats.guessed, stats.first_call,
                  stats.last_call});
  }
  json.end_array();
}

void write_thread(const Thread& thread, JsonWriter& json) {
  const auto write_span = [&](const Span& span) {
    json.numbers({span.start, span.duration, span.function, span.depth});
  };
  json.begin_object();
  json.members("process", thread.process, "tid", thread.tid, "name", thread.name);
  write_calls(thread, json);
  write_pathless(thread, json);
  json.key("timeline").array(thread.timeline, write_span);
  json.key("open_stack").array(thread.open_stack, [&](const Span& span) {
    json.numbers({span.start, span.duration, span.function, span.depth, span.call_line});
  });
  if (!thread.open_stack.empty())
    json.members("state", state_json(thread.state), "last_calls", last_calls_json(thread.last_calls));
  json.key("marks").array(thread.marks,
                          [&](const Mark& mark) { json.object("time_ns", mark.time, "name", mark.name); });
  json.end_object();
}

}  // namespace

void write_functions_json(const FunctionTable& functions, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  json.members("version", formats::report::kVersion);
  json.key("functions").begin_array();
  for (FunctionId id = 0; id < functions.size(); ++id) write_function(functions[id], json);
  json.end_array();
  json.end_object();
  json.finish();
}

void write_profile_json(const Test& test, const Profile& profile,
                        std::span<const std::optional<FunctionId>> stored, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  json.members("format", formats::report::kProfileFormat, "version", formats::report::kProfileVersion);
  json.members("test", verdict_json(test), "notes", notes_json(profile.notes), "processes",
               processes_json(profile.processes));
  write_functions(profile, stored, json);
  json.members("incidents", incidents_json(profile.incidents, profile.processes), "modules",
               modules_json(profile.modules));
  if (profile.measures_cpu)
    json.key("holdups").array(profile.holdups, [&](const Holdup& holdup) {
      json.object("function", holdup.function, "kind", wait_name(holdup.kind), "wait_ns", holdup.duration);
    });
  json.key("threads").array(profile.threads, [&](const Thread& thread) { write_thread(thread, json); });
  json.end_object();
  json.finish();
}

}  // namespace xraykit
