#include "read/profile_json.h"

#include <simdjson.h>

#include <array>
#include <tuple>

#include "formats/histogram.h"
#include "formats/report.h"
#include "read/incident_json.h"
#include "support/error.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
using namespace stored;

template <typename Id>
Id look_up(const std::vector<Id>& ids, uint64_t index) {
  require(index < ids.size(), "it refers to a function or path that it does not hold");
  return ids[index];
}

Notes read_notes(element object, std::string_view key) {
  Notes notes;
  for_each(object, key, [&](element note) {
    notes.add({text(note, "key"), text(note, "text"), number(note, "count"),
               member_or(note, "lower_bound", false)});
  });
  return notes;
}

Test read_verdict(element test) {
  return {.name = std::string(member<std::string_view>(test, "name")),
          .case_of = text(test, "case_of"),
          .round = small_number(test, "round"),
          .status = named(text(test, "status"), TestStatus::kSkipped, status_name),
          .timed_out = member_or(test, "timed_out", false),
          .retried = member_or(test, "retried", false),
          .is_fixture = member_or(test, "fixture", false),
          .provides = texts<std::vector<std::string>>(test, "provides"),
          .needs = texts<std::vector<std::string>>(test, "needs"),
          .is_flaky = member_or(test, "flaky", false),
          .duration = number(test, "duration_ns"),
          .duration_step = number(test, "duration_step_ns")};
}

Process read_process(element process) {
  return {.pid = small_number(process, "pid"),
          .parent_pid = small_number(process, "parent_pid"),
          .name = text(process, "name"),
          .arguments = text(process, "arguments"),
          .ending = named(text(process, "ending"), Process::Ending::kRunning, ending_name),
          .start = number(process, "start_ns"),
          .end = std::max(number(process, "start_ns"), number(process, "end_ns")),
          .unix_start_ns = number(process, "unix_start_ns"),
          .instrumentation = text(process, "instrumentation"),
          .signal = signal_named(text(process, "signal")),
          .exit_code = has(process, "exit_code") ? std::optional<int>(small_number(process, "exit_code"))
                                                 : std::nullopt,
          .killed_by = small_number(process, "killed_by")};
}

FunctionRef read_function(element stored) {
  const auto symbol = member<std::string_view>(stored, "symbol");
  return std::make_shared<Function>(
      Function{.symbol = std::string(symbol),
               .name = std::string(member_or(stored, "name", symbol)),
               .file = text(stored, "file"),
               .line = small_number(stored, "line"),
               .column = small_number(stored, "column"),
               .local = member_or(stored, "local", false),
               .kind = named(text(stored, "kind"), Function::Kind::kPathless, kind_name),
               .xray_id = static_cast<int32_t>(small_number(stored, "xray_id"))});
}

uint64_t after_step(uint64_t& last, element step) { return last += static_cast<uint64_t>(int64_t(step)); }

// Returns the id of each.
std::vector<FunctionId> add_functions(element root, std::span<const FunctionRef> of_run, Profile& profile) {
  std::vector<FunctionId> ids;
  uint64_t last = 0;
  profile.functions.reserve(member<array>(root, "functions").size());
  for (const element stored : member<array>(root, "functions")) {
    if (!stored.is_object()) {
      if (of_run.empty())
        throw Damage(
            fmt::format("its names are in the report's {}, which is missing", formats::report::kFunctions));
      require(after_step(last, stored) < of_run.size(), "it names a function that its report does not have");
      ids.push_back(profile.functions.intern(of_run[last]));
      continue;
    }
    ids.push_back(profile.functions.intern(read_function(stored)));
    for_each(stored, "latency", [&](element bin) {
      const auto [duration, calls] = numbers<2>(bin);
      profile.latency(ids.back()).add(duration, calls);
    });
  }
  for_each(root, "latencies", [&](element row) {
    Histogram* histogram = nullptr;
    uint64_t bucket = 0, index = 0;
    for (const uint64_t number : array(row)) {
      if (index == 0) histogram = &profile.latency(look_up(ids, number));
      if (index % 2 == 1) require((bucket += number) < formats::kBucketCount, "a latency is out of range");
      if (index++ % 2 == 0 && index > 1)
        histogram->add(formats::bucket_midpoint(static_cast<uint32_t>(bucket)), number);
    }
  });
  return ids;
}

// `more` is where the numbers begin that 0.1.0 did not write.
CallStats stats_in(std::span<const uint64_t> row, size_t more) {
  CallStats stats = {row[2], row[3], row[4], row[5], row[6], row[7] > row[8] ? UINT64_MAX : row[7], row[8]};
  std::tie(stats.off_cpu, stats.wait, stats.guessed) = std::tie(row[more], row[more + 1], row[more + 2]);
  return stats;
}

std::vector<Span> read_spans(element thread, std::string_view key, const std::vector<FunctionId>& functions) {
  std::vector<Span> spans;
  for_each(thread, key, [&](element row) {
    const auto [start, duration, function, depth, line] = numbers<5, 4>(row);
    require(start + duration >= start, "a call ends after the end of time");
    const uint64_t deepest = spans.empty() ? 0 : spans.back().depth + 1;
    spans.push_back(
        {start, duration, look_up(functions, function), static_cast<uint32_t>(std::min(depth, deepest))});
    spans.back().call_line = static_cast<uint32_t>(line);
  });
  return spans;
}

Thread read_thread(element stored, const std::vector<FunctionId>& functions) {
  Thread thread = {.process = small_number(stored, "process"),
                   .tid = small_number(stored, "tid"),
                   .name = text(stored, "name"),
                   .timeline = read_spans(stored, "timeline", functions),
                   .open_stack = read_spans(stored, "open_stack", functions),
                   .last_calls = read_last_calls(stored)};
  if (has(stored, "state")) thread.state = read_state(stored["state"]);
  std::vector<NodeId> nodes = {CallTree::kRoot};
  for (const element node : member<array>(stored, "nodes")) {
    const auto row = numbers<14, 9>(node);
    nodes.push_back(thread.tree.child(look_up(nodes, row[0]), look_up(functions, row[1])));
    CallStats stats = stats_in(row, 9);
    std::tie(stats.first_call, stats.last_call) = std::tie(row[12], row[13]);
    thread.tree[nodes.back()].stats += stats;
  }
  for_each(stored, "folded", [&](element calls) {
    const auto row = numbers<14, 11>(calls);
    thread.pathless.push_back(
        {look_up(functions, row[0]), look_up(functions, row[1]), stats_in(row, 11), row[9], row[10]});
  });
  uint64_t callee = 0;
  for_each(stored, "untimed", [&](element row) {
    thread.pathless.push_back({look_up(functions, row.at(0)),
                               look_up(functions, after_step(callee, row.at(1))),
                               {.count = row.at(2), .guessed = row.at(3)}});
  });
  for_each(stored, "marks",
           [&](element mark) { thread.marks.push_back({number(mark, "time_ns"), text(mark, "name")}); });
  return thread;
}

TestProfile read_test(element root, std::span<const FunctionRef> of_run) {
  require(text(root, "format") == formats::report::kProfileFormat, "it is not a test's profile");
  Profile profile = {.notes = read_notes(root, "notes")};
  for_each(root, "processes", [&](element process) { profile.processes.push_back(read_process(process)); });
  const std::vector<FunctionId> functions = add_functions(root, of_run, profile);
  for (const element thread : member<array>(root, "threads")) {
    profile.threads.push_back(read_thread(thread, functions));
    require(profile.threads.back().process < profile.processes.size(), "a thread has no process");
  }
  profile.incidents = read_incidents(root, profile.processes.size());
  for_each(root, "modules", [&](element module) {
    ModuleBuild build;
    for_each(module, "built_with", [&](element way) { build.ways.emplace_back(std::string_view(way)); });
    for_each(module, "left_out", [&](element file) { build.left_out.emplace(std::string_view(file)); });
    profile.modules.add(text(module, "name"), build);
  });
  profile.measures_cpu = root["holdups"].error() == simdjson::SUCCESS;
  for_each(root, "holdups", [&](element holdup) {
    profile.holdups.push_back({.duration = number(holdup, "wait_ns"),
                               .function = look_up(functions, number(holdup, "function")),
                               .kind = named(text(holdup, "kind"), WaitKind::kIo, wait_name)});
  });
  return {read_verdict(member<element>(root, "test")), std::move(profile)};
}

BuildTime read_build(element stored) {
  BuildTime build = {.duration = number(stored, "duration_ns"), .busy = number(stored, "busy_ns")};
  const auto read_list = [&](std::string_view key, std::vector<BuildTime::Step>& list) {
    for_each(stored, key,
             [&](element step) { list.push_back({text(step, "name"), number(step, "duration_ns")}); });
  };
  read_list("slowest", build.slowest);
  read_list("headers", build.headers);
  read_list("templates", build.templates);
  if (text(stored, "trace") == formats::report::kBuildTrace) build.trace = formats::report::kBuildTrace;
  return build;
}

ReportIndex read_index(element root) {
  ReportIndex index = {.notes = read_notes(root, "run_notes")};
  for (const element test : member<array>(root, "tests")) {
    const fs::path directory = member<std::string_view>(test, "directory");
    require(directory.parent_path() == formats::report::kTests && directory.filename() != "..",
            "a test's directory lies outside the report");
    Test& listed = index.tests.emplace_back(read_verdict(test));
    listed.directory = directory;
    for_each(test, "processes", [&](element process) { listed.processes.push_back(read_process(process)); });
    listed.incidents = read_incidents(test, listed.processes.size());
  }
  if (root["build"].error() == simdjson::SUCCESS) index.build = read_build(root["build"]);
  return index;
}

}  // namespace

bool is_profile_json(std::string_view bytes) {
  constexpr size_t kHead = 64;
  const std::string head = is_gzip(bytes) ? gunzip_head(bytes, kHead) : std::string(bytes.substr(0, kHead));
  return head.contains(json_string(formats::report::kProfileFormat));
}

TestProfile read_profile_json(const fs::path& path, std::span<const FunctionRef> of_run) {
  return read_file(path, formats::report::kProfileVersion,
                   [&](element root) { return read_test(root, of_run); });
}

std::vector<FunctionRef> read_functions_json(const fs::path& path) {
  return read_file(path, formats::report::kVersion, [](element root) {
    std::vector<FunctionRef> functions;
    for (const element stored : member<array>(root, "functions")) functions.push_back(read_function(stored));
    return functions;
  });
}

ReportIndex read_summary_json(const fs::path& path) {
  return read_file(path, formats::report::kVersion, read_index);
}

}  // namespace xraykit
