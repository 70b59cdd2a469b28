#include "read/profile_json.h"

#include <simdjson.h>

#include <array>
#include <tuple>

#include "formats/report.h"
#include "support/error.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
using simdjson::dom::array;
using simdjson::dom::element;

// What is wrong inside a file; read_file() adds its name.
struct Damage : std::runtime_error {
  using runtime_error::runtime_error;
};

void require(bool holds, const char* problem) {
  if (!holds) throw Damage(problem);
}

template <typename T>
T member(element object, std::string_view key) {
  T value{};
  if (object[key].get(value) != simdjson::SUCCESS)
    throw Damage(fmt::format("\"{}\" is missing or of the wrong type", key));
  return value;
}

template <typename T>
T member_or(element object, std::string_view key, T fallback) {
  return object[key].error() == simdjson::NO_SUCH_FIELD ? fallback : member<T>(object, key);
}

std::string text(element object, std::string_view key) {
  return std::string(member_or<std::string_view>(object, key, ""));
}

uint64_t number(element object, std::string_view key) { return member_or<uint64_t>(object, key, 0); }

uint32_t small_number(element object, std::string_view key) {
  const uint64_t value = number(object, key);
  require(value <= UINT32_MAX, "a number is out of range");
  return static_cast<uint32_t>(value);
}

template <typename Visit>
void for_each(element object, std::string_view key, Visit visit) {
  if (object[key].error() == simdjson::NO_SUCH_FIELD) return;
  for (const element item : member<array>(object, key)) visit(item);
}

// Those past the first `kNeeded` are zero where an earlier release did not write them.
template <size_t kCount, size_t kNeeded = kCount>
std::array<uint64_t, kCount> numbers(element row) {
  std::array<uint64_t, kCount> values{};
  size_t count = 0;
  for (const element item : array(row))
    if (count < kCount) values[count++] = item;
  require(count >= kNeeded, "a row of numbers is too short");
  return values;
}

// The enumerator up to `last` that has this name; the first if a later release added the name.
template <typename Enum>
Enum named(std::string_view name, Enum last, std::string_view (*name_of)(Enum)) {
  for (auto value = static_cast<uint8_t>(last); value > 0; --value)
    if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  return Enum{};
}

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
          .instrumentation = text(process, "instrumentation")};
}

FunctionId add_function(element stored, Profile& profile) {
  const auto symbol = member<std::string_view>(stored, "symbol");
  const FunctionId id = profile.functions.intern(std::make_shared<Function>(
      Function{.symbol = std::string(symbol),
               .name = std::string(member_or(stored, "name", symbol)),
               .file = text(stored, "file"),
               .line = small_number(stored, "line"),
               .column = small_number(stored, "column"),
               .local = member_or(stored, "local", false),
               .kind = named(text(stored, "kind"), Function::Kind::kPathless, kind_name),
               .xray_id = static_cast<int32_t>(small_number(stored, "xray_id"))}));
  for_each(stored, "latency", [&](element bin) {
    const auto [duration, calls] = numbers<2>(bin);
    profile.latency(id).add(duration, calls);
  });
  return id;
}

template <size_t kCount>
CallStats stats_in(const std::array<uint64_t, kCount>& row) {
  CallStats stats = {row[2], row[3], row[4], row[5], row[6], row[7] > row[8] ? UINT64_MAX : row[7], row[8]};
  std::tie(stats.off_cpu, stats.wait, stats.guessed) =
      std::tie(row[kCount - 3], row[kCount - 2], row[kCount - 1]);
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
                   .open_stack = read_spans(stored, "open_stack", functions)};
  std::vector<NodeId> nodes = {CallTree::kRoot};
  for (const element node : member<array>(stored, "nodes")) {
    const auto row = numbers<12, 9>(node);
    nodes.push_back(thread.tree.child(look_up(nodes, row[0]), look_up(functions, row[1])));
    thread.tree[nodes.back()].stats += stats_in(row);
  }
  for_each(stored, "folded", [&](element calls) {
    const auto row = numbers<14, 11>(calls);
    thread.pathless.push_back(
        {look_up(functions, row[0]), look_up(functions, row[1]), stats_in(row), row[9], row[10]});
  });
  for_each(stored, "marks",
           [&](element mark) { thread.marks.push_back({number(mark, "time_ns"), text(mark, "name")}); });
  return thread;
}

TestProfile read_test(element root) {
  require(text(root, "format") == formats::report::kProfileFormat, "it is not a test's profile");
  Profile profile = {.notes = read_notes(root, "notes")};
  for_each(root, "processes", [&](element process) { profile.processes.push_back(read_process(process)); });
  std::vector<FunctionId> functions;
  for (const element function : member<array>(root, "functions"))
    functions.push_back(add_function(function, profile));
  for (const element thread : member<array>(root, "threads")) {
    profile.threads.push_back(read_thread(thread, functions));
    require(profile.threads.back().process < profile.processes.size(), "a thread has no process");
  }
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
  for_each(stored, "slowest",
           [&](element step) { build.slowest.push_back({text(step, "name"), number(step, "duration_ns")}); });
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
  }
  if (root["build"].error() == simdjson::SUCCESS) index.build = read_build(root["build"]);
  return index;
}

template <typename Result>
Result read_file(const fs::path& path, Result (*read)(element)) {
  const MappedFile file(path);
  const std::string name = printable(path.native());
  std::string json = is_gzip(file.bytes()) ? gunzip(file.bytes(), name) : std::string(file.bytes());
  if (json.starts_with("\xef\xbb\xbf")) json.erase(0, 3);
  const auto damaged = [&](const std::exception& cause) {
    return Error("'{}' is damaged ({}); copy or make the report again", name, cause.what());
  };
  try {
    thread_local simdjson::dom::parser parser;  // Keeps its memory for the next test.
    const element root = parser.parse(json);
    const auto version = member<uint64_t>(root, "version");
    if (version > formats::report::kVersion)
      throw Error("'{}' has format version {}, and this xraykit reads up to {}; install a newer xraykit",
                  name, version, formats::report::kVersion);
    return read(root);
  } catch (const Damage& cause) {
    throw damaged(cause);
  } catch (const simdjson::simdjson_error& cause) {
    throw damaged(cause);
  }
}

}  // namespace

bool is_profile_json(std::string_view bytes) {
  constexpr size_t kHead = 64;
  const std::string head = is_gzip(bytes) ? gunzip_head(bytes, kHead) : std::string(bytes.substr(0, kHead));
  return head.find(json_string(formats::report::kProfileFormat)) != std::string::npos;
}

TestProfile read_profile_json(const fs::path& path) { return read_file(path, read_test); }

ReportIndex read_summary_json(const fs::path& path) { return read_file(path, read_index); }

}  // namespace xraykit
