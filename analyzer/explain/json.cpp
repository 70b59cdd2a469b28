#include "explain/writers.h"
#include "write/incident_json.h"
#include "write/json_parts.h"
#include "write/stack_text.h"

namespace xraykit {
namespace {

JsonText texts_json(const std::vector<std::string>& texts) { return json_array(texts, std::identity()); }

JsonText frames_json(const Stack& stack) {
  constexpr size_t kAtEachEnd = 200;
  std::vector<FrameRun> runs = without_recursion(stack);
  if (runs.size() > 2 * kAtEachEnd) runs.erase(runs.begin() + kAtEachEnd, runs.end() - kAtEachEnd);
  return json_array(runs, [](const FrameRun& run) {
    JsonWriter json;
    json.begin_object();
    write_frame_members(run.frame, json);
    json.members("name", frame_name(run.frame, {}), "place", frame_place(run.frame, {}), "level", run.level,
                 "times", run.times);
    json.end_object();
    return std::move(json).take();
  });
}

JsonText finding_json(const Finding& finding) {
  const auto repeat_json = [](const RepeatedCalls& repeat) {
    return json_object("functions", texts_json(repeat.functions), "times", repeat.times, "text",
                       repeat_text(repeat, {}));
  };
  return json_object(
      "kind", finding.kind, "text", finding.text, "details", texts_json(finding.details), "aside",
      finding.is_aside, "pid", finding.pid, "tids", json_array(finding.tids, std::identity()), "place",
      finding.place, "stack", frames_json(finding.stack), "stack_is_recorded", finding.stack_is_recorded,
      "thrown_at", frames_json(finding.thrown_at), "last_calls", json_array(finding.last_calls, repeat_json));
}

JsonText history_json(const History& history) {
  const auto difference_json = [&](const Difference& difference) {
    return json_object("kind", difference.kind, "text", difference.text, "functions",
                       texts_json(difference.functions), "in_failing", difference.in_failing, "in_passing",
                       difference.in_passing, "support", support_text(difference, history));
  };
  return json_object("kind", history.word(), "text", history_text(history), "failing", history.failing,
                     "passing", history.passing, "differences",
                     json_array(history.differences, difference_json));
}

JsonText sources_json(const Explanation& explanation) {
  return json_array(explanation.sources, [](const auto& file) {
    return json_object("file", file.first, "lines", json_array(file.second, [](const auto& line) {
                         return json_object("line", line.first, "text", line.second);
                       }));
  });
}

JsonText explanation_json(const Explanation& explanation) {
  const Test& test = explanation.test;
  return json_object("name", test.name, "round", test.round, "directory", test.directory, "status",
                     status_name(test.status), "timed_out", test.timed_out, "processes",
                     processes_json(test.processes), "findings",
                     json_array(explanation.findings, finding_json), "history",
                     explanation.history ? history_json(*explanation.history) : JsonText{"null"}, "sources",
                     sources_json(explanation));
}

}  // namespace

JsonText explanations_json(const Explanations& explanations) {
  return json_object("version", 1U, "tests", json_array(explanations.tests, explanation_json), "left_out",
                     explanations.left_out);
}

}  // namespace xraykit
