#include "report/report_writer.h"

#include <algorithm>

#include "analysis/timeline.h"
#include "diff/write/writers.h"
#include "explain/writers.h"
#include "formats/report.h"
#include "formats/time_trace.h"
#include "report/left_out.h"
#include "report/summary.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"
#include "write/account_json.h"
#include "write/account_table.h"
#include "write/profile_json.h"
#include "write/stacks.h"
#include "write/time_trace.h"
#include "write/trace_event.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
namespace names = formats::report;

constexpr size_t kAccountTextRows = 200;

template <typename Write>
void write_file(const fs::path& path, Write write) {
  Output out(path, Output::Placement::kDirect);
  write(out);
  out.commit();
}

void write_text(const fs::path& path, std::string_view text) {
  write_file(path, [&](Output& out) { out.write(text); });
}

void write_longest_totals(const Profile& profile, std::vector<FunctionAccount> rows, Output& out) {
  const size_t functions = rows.size();
  order_rows(rows, profile.functions,
             {.key = AccountOrder::Key::kSum, .descending = true, .top = kAccountTextRows});
  write_account_text(profile, rows, functions, out);
  if (rows.size() < functions)
    out.print("And {} with smaller sums; 'xraykit account' lists them all.\n",
              counted(functions - rows.size(), "function"));
  for (const Note& note : profile.notes.all()) out.print("Note: {}\n", note.message());
}

uint64_t granularity_or_default(Notes& notes) {
  try {
    return granularity_from_environment();
  } catch (const Error& error) {
    notes.add({"bad_granularity", fmt::format("{}; the default was used", error.what())});
    return formats::kDefaultGranularityNs;
  }
}

std::vector<fs::path> with_own_inputs(std::vector<fs::path> inputs, const ReportRequest& request) {
  inputs.insert(inputs.end(), {request.baseline, request.build_trace});
  return inputs;
}

}  // namespace

ReportWriter::ReportWriter(const ReportRequest& request, std::vector<fs::path> inputs)
    : request_(request),
      folder_(request.output, with_own_inputs(std::move(inputs), request)),
      notes_(request.notes),
      granularity_(granularity_or_default(notes_)),
      budget_(notes_),
      page_(folder_.path()) {}

void ReportWriter::add_tests(size_t count, const std::function<std::vector<TestProfile>(size_t)>& read) {
  const auto cancelling_on_failure = [&](auto job) {
    return [&, job](size_t index, unsigned) {
      try {
        job(index);
      } catch (...) {
        run_turns_.cancel();
        page_turns_.cancel();
        throw;
      }
    };
  };
  parallel_for(count, cancelling_on_failure([&](size_t index) {
                 std::vector<TestProfile> parts = read(index);
                 parallel_for(parts.size(), cancelling_on_failure([&](size_t part) {
                                add({index, part, parts.size()}, std::move(parts[part].test),
                                    std::move(parts[part].profile), count * parts.size());
                              }));
               }));
}

void ReportWriter::add(const Turns::Ticket& ticket, Test test, Profile profile, size_t tests) {
  const fs::path folder = folder_.path() / test.directory;
  std::error_code reported_by_the_first_file;
  fs::create_directory(folder, reported_by_the_first_file);
  profile.holdups = add_up(std::move(profile.holdups));
  limit_timelines(profile, timeline_share(test, tests));
  std::vector<FunctionAccount> rows = account_functions(profile);
  write_file(folder / names::kProfile, [&](Output& out) { write_profile_json(test, profile, out); });
  write_file(folder / names::kAccountText, [&](Output& out) { write_longest_totals(profile, rows, out); });
  write_file(folder / names::kStacks, [&](Output& out) { write_stacks_text(profile, out); });
  write_file(folder / names::kTrace, [&](Output& out) { write_trace_event(profile, kViewerLimits, out); });
  // Written ahead of its turn, unless the budget has run out already.
  Notes plain_notes;
  if (budget_.has_room_for(test))
    plain_notes = write_plain_files(folder, profile, std::move(rows), total_rows_share(test, tests));

  std::optional<RunBuilder::Added> added;
  const auto add_to_run = [&] {
    // The notes from here on are true only of this folder, so the profile above is stored without them.
    if (budget_.keep(test, {folder / names::kAccountJson, folder / names::kTimeTrace}))
      profile.notes += plain_notes;
    else
      profile.notes.add(
          {"budget_files", "account.json and time-trace.json are left out, to bound the report's size"});
    added.emplace(run_.add(std::move(test), profile));
  };
  if (!run_turns_.take(ticket, add_to_run)) return;
  const Page::Part part = page_.prepare(added->test, profile, added->run_functions);
  page_turns_.take(ticket, [&] { page_.add_test(added->test, part, added->run_functions); });
}

Notes ReportWriter::write_plain_files(const fs::path& folder, const Profile& profile,
                                      std::vector<FunctionAccount> rows, size_t total_rows) {
  Notes notes;
  order_rows(rows, profile.functions, {});
  write_file(folder / names::kAccountJson, [&](Output& out) { write_account_json(profile, rows, out); });
  write_file(folder / names::kTimeTrace, [&](Output& out) {
    if (const size_t left_out = write_time_trace(profile, granularity_, out, total_rows))
      notes.add({"budget_totals", "of the smallest Total rows are left out of time-trace.json", left_out});
  });
  return notes;
}

ReportResult ReportWriter::finish(Notes notes, std::optional<BuildTime> build) && {
  budget_.note_refusals(notes);
  Run run = std::move(run_).finish(notes_ += notes, std::move(build));
  if (const std::optional<Note> note = left_out_note(run)) {
    run.notes.add(*note);
    run.profile.notes.add(*note);
  }
  std::vector<FunctionAccount> rows = account_functions(run.profile);
  sort_hottest_first(rows, run.profile.functions);
  write_file(folder_.path() / names::kSummaryJson, [&](Output& out) { write_summary_json(run, rows, out); });
  const Explanations failures = explain_failures();
  const Profile folded = std::move(page_).finish(run, explanations_json(failures));

  ReportResult result = compare_with_baseline();
  result.summary = fmt::format("{}{}Report: {}\n", summarise(run, folded, failures, request_.view),
                               result.summary, printable((folder_.destination() / names::kPage).native()));
  write_text(folder_.path() / names::kSummaryText, result.summary);
  folder_.publish();
  return result;
}

Explanations ReportWriter::explain_failures() const {
  ExplainOptions options = {.most = kMostExplained};
  const char* allowed = std::getenv("XRAYKIT_REPORT_SOURCES");
  if (allowed != nullptr && std::string_view(allowed) == "1")
    options.source_root = request_.project_root.empty() ? "." : request_.project_root;
  const ReportFolder report(folder_.path());
  try {
    if (!request_.baseline.empty()) return explain(report, open_reports(request_.baseline), options);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the comparison says what is wrong
                                         // with it.
  }
  return explain(report, {}, options);
}

// A baseline that cannot be used costs no report. It does fail a gate, which would otherwise pass unchecked.
ReportResult ReportWriter::compare_with_baseline() const {
  if (request_.baseline.empty()) return {};
  try {
    const Comparison comparison =
        compare_reports(ReportFolder(request_.baseline), ReportFolder(folder_.path()),
                        parse_gate(request_.fail_on), request_.view);
    write_text(folder_.path() / names::kDiffMarkdown,
               diff_markdown(comparison, request_.view, kDefaultDiffRows));
    write_file(folder_.path() / names::kDiffFlameGraph,
               [&](Output& out) { write_diff_flame_graph(comparison, request_.view, out); });
    return {diff_in_brief(comparison, request_.view), !comparison.breaches.empty()};
  } catch (const std::runtime_error& error) {
    const bool gated = !request_.fail_on.empty();
    return {fmt::format("{}: {}\n", gated ? "Gate FAILED" : "Baseline not used", error.what()), gated};
  }
}

}  // namespace xraykit
