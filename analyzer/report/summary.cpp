#include "report/summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/account.h"
#include "explain/writers.h"
#include "names/readable_name.h"
#include "support/text.h"
#include "write/test_groups.h"

namespace xraykit {
namespace {

constexpr size_t kSlowestTests = 3;
constexpr size_t kHottestFunctions = 5;
constexpr size_t kLongestWaits = 4;
constexpr size_t kMostNotes = 4;

std::string headline(const Run& run) {
  uint64_t duration = 0, calls = 0, cpu = 0, overhead = 0;
  std::set<std::string_view> tests, cases, failed, failed_cases,
      retried;  // The rounds of a test count as one.
  for (const Test& test : run.tests) {
    (test.case_of.empty() ? tests : cases).insert(test.name);
    if (test.case_of.empty() && test.status == TestStatus::kFailed)
      (test.retried ? retried : failed).insert(test.name);
    if (!test.case_of.empty() && test.status == TestStatus::kFailed && !test.retried)
      failed_cases.insert(test.name);
    duration += test.duration;
    calls += test.calls;
    cpu += test.cpu;
    overhead += test.overhead;
  }
  std::erase_if(retried, [&](std::string_view name) { return failed.contains(name); });
  std::string line = "xraykit: " + counted(tests.size(), "test");
  if (!failed.empty()) line += fmt::format(" ({} failed)", human_count(failed.size()));
  if (!retried.empty()) line += fmt::format(" ({} passed on a retry)", human_count(retried.size()));
  if (!cases.empty()) line += " with " + counted(cases.size(), "case");
  if (!failed_cases.empty()) line += fmt::format(" ({} failed)", human_count(failed_cases.size()));
  if (duration != 0) line += ", " + human_duration(duration);
  line += (run.profile.notes.counts_are_lower_bounds() ? ", at least " : ", ") + counted(calls, "call");
  if (overhead != 0)
    line += fmt::format("; the tracer's estimated share of {} time is {}",
                        run.profile.measures_cpu ? "CPU" : "traced", share(overhead, overhead + cpu));
  return line + "\n";
}

std::string tracer_share(const Test& test) { return share(test.overhead, test.overhead + test.cpu); }

// What made up at least a fifth of the time that is known. Some of a test's time is in no traced call.
std::string how_it_spent_its_time(const Test& test) {
  if (!test.measures_cpu) return "";
  const uint64_t busy = test.cpu + test.overhead, waited = test.wait();
  std::vector<std::string> parts;
  if (busy * 4 > waited) parts.push_back("computed " + human_duration(test.cpu));
  if (waited * 4 > busy) parts.push_back("waited " + human_duration(waited));
  return fmt::format("{}", fmt::join(parts, " and "));
}

// Up to a hundred steps, the runner's rounding shows in the three digits.
std::string duration_of(const Test& test) {
  return (test.duration < 100 * test.duration_step ? "~" : "") + human_duration(test.duration);
}

std::string slowest_tests(const Run& run, const ViewOptions& view) {
  std::vector<const Test*> tests;
  for (const Test& test : run.tests)
    if (test.duration != 0) tests.push_back(&test);
  std::ranges::stable_sort(tests, std::greater(), &Test::duration);
  if (tests.size() > kSlowestTests) tests.erase(tests.begin() + kSlowestTests, tests.end());
  Table table = {.title = "Slowest tests", .figures = 1};
  for (const Test* test : tests) {
    std::vector<std::string> remarks;
    if (test->timed_out || test->status == TestStatus::kFailed)
      remarks.emplace_back(test->timed_out ? "timed out" : "failed");
    if (const std::string spent = how_it_spent_its_time(*test); !spent.empty()) remarks.push_back(spent);
    if (test->calls != 0) remarks.push_back(counted(test->calls, "call"));
    if (test->overhead * 10 > std::max(test->overhead + test->cpu, test->wait()))
      remarks.push_back(tracer_share(*test) + " tracer");
    table.rows.push_back(
        {duration_of(*test), display_text(test->label(), view), fmt::format("{}", fmt::join(remarks, ", "))});
  }
  return table.text();
}

std::string hottest_functions(Profile hot, const ViewOptions& view) {
  if (view.group) group_instantiations(hot);
  std::vector<FunctionAccount> rows = account_functions(hot);
  sort_hottest_first(rows, hot.functions);
  uint64_t whole = 0;
  for (const FunctionAccount& row : rows) whole += row.cpu;
  std::erase_if(rows, [&](const FunctionAccount& row) {
    return hot.functions[row.function].kind == Function::Kind::kTestCase ||
           (hot.measures_cpu && row.cpu == 0);
  });
  rows.resize(std::min(rows.size(), kHottestFunctions));
  Table table = {
      .title = fmt::format("Hottest functions, by {} time{}{}", hot.measures_cpu ? "CPU" : "net self",
                           view.unfold ? "" : " with their library calls",
                           std::ranges::any_of(rows, &FunctionAccount::estimated) ? " (~ is estimated)" : ""),
      .figures = 3};
  for (const FunctionAccount& row : rows) {
    const Function& function = hot.functions[row.function];
    table.rows.push_back({(row.estimated ? "~" : "") + human_duration(row.cpu), share(row.cpu, whole),
                          row.count != 0 ? human_count(row.count) + "x" : "", display_name(function, view),
                          display_location(function, view)});
  }
  return table.text();
}

std::string longest_waits(const Run& run, const ViewOptions& view) {
  std::vector<Holdup> all;
  std::map<std::pair<FunctionId, WaitKind>, std::vector<std::pair<uint64_t, const Test*>>> held_up;
  uint64_t duration = 0;
  for (const Test& test : run.tests) {
    duration += test.duration;
    all.append_range(test.holdups);
    for (const Holdup& holdup : test.holdups)
      held_up[{holdup.function, holdup.kind}].emplace_back(holdup.duration, &test);
  }
  constexpr uint64_t kShortestWorthALine = 1'000'000;
  Table table = {.title = "Waits that held tests up", .figures = 2};
  for (const Holdup& holdup : add_up(std::move(all))) {
    if (table.rows.size() == kLongestWaits || holdup.duration < std::max(kShortestWorthALine, duration / 100))
      break;
    const auto& tests = held_up[{holdup.function, holdup.kind}];
    const Test& worst = *std::ranges::max(tests, {}, [](const auto& test) { return test.first; }).second;
    const Function& function = run.profile.functions[holdup.function];
    table.rows.push_back(
        {human_duration(holdup.duration), share(holdup.duration, std::max(duration, holdup.duration)),
         std::string(wait_name(holdup.kind)), display_name(function, view), display_location(function, view),
         fmt::format("in {}{}", display_text(worst.label(), view),
                     tests.size() > 1 ? " and " + human_count(tests.size() - 1) + " more" : "")});
  }
  return table.text();
}

std::string untraced_tests(const Run& run, const ViewOptions& view) {
  TestGroups groups;
  for (const Test& test : run.tests)
    if (!test.has_trace() && test.status != TestStatus::kSkipped)
      groups.add(test.notes.all().empty() ? "cause unknown" : test.notes.all().back().message(), test);
  return groups.lines(kMostNotes, "left no trace", [&](const TestGroups::Group& group) {
    return fmt::format("No trace from {}: {}\n", names_of(group.tests, view), group.text);
  });
}

bool is_routine(const Note& note) {
  constexpr std::string_view kRoutine[] = {"timeline_",        "sampled_calls",     "estimated_paths",
                                           "unfinished_calls", "merged_threads",    "cases_split",
                                           "budget_",          "start_up_condensed"};
  return !note.lower_bound &&
         std::ranges::any_of(kRoutine, [&](std::string_view key) { return note.key.starts_with(key); });
}

// Those about the run, then those about traced tests, missing calls first. Routine ones stay in the report.
std::string notes(const Run& run) {
  Notes of_tests;
  for (const Test& test : run.tests)
    for (const Note& note : test.notes.all())
      if (test.has_trace() && !is_routine(note)) of_tests.add(note);
  std::vector<Note> shown = of_tests.all();
  std::ranges::stable_sort(shown, std::greater(), &Note::lower_bound);
  const size_t left_out = shown.size() - std::min(shown.size(), kMostNotes);
  shown.resize(shown.size() - left_out);
  shown.insert(shown.begin(), run.notes.all().begin(), run.notes.all().end());
  std::string text;
  for (const Note& note : shown)
    text += fmt::format("{}: {}\n", note.lower_bound ? "Counts are lower bounds" : "Note", note.message());
  return left_out == 0 ? text
                       : fmt::format("{}And {}; see the report.\n", text, counted(left_out, "more note"));
}

std::string build_time(const Run& run, const ViewOptions& view) {
  if (!run.build || run.build->slowest.empty()) return "";
  const BuildTime::Step& slowest = run.build->slowest.front();
  return fmt::format("Build: {}, with {} in {}\n", human_duration(run.build->duration),
                     human_duration(slowest.duration), display_text(slowest.name, view));
}

}  // namespace

std::string summarise(const Run& run, const Profile& folded, const Explanations& failures,
                      const ViewOptions& view) {
  return headline(run) + slowest_tests(run, view) +
         hottest_functions(view.unfold ? run.profile : folded, view) + longest_waits(run, view) +
         explanations_in_brief(failures, view) + untraced_tests(run, view) + notes(run) +
         build_time(run, view);
}

}  // namespace xraykit
