#include "report/report_writer.h"

#include <algorithm>

#include "analysis/timeline.h"
#include "analysis/unplaced_calls.h"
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
#include "write/source_map_json.h"
#include "write/time_trace.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
namespace names = formats::report;

void write_text(const fs::path& path, std::string_view text) {
  write_directly(path, [&](Output& out) { out.write(text); });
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
      files_(granularity_or_default(notes_)),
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
                                    std::move(parts[part].profile), count);
                              }));
               }));
}

void ReportWriter::add(const Turns::Ticket& ticket, Test test, Profile profile, size_t count) {
  // How many cases the other tests have is not known yet. A binary's cases divide its own share.
  const size_t sharers = count * ticket.parts, tests = count + ticket.parts - 1;
  const fs::path folder = folder_.path() / test.directory;
  std::error_code reported_by_the_first_file;
  fs::create_directory(folder, reported_by_the_first_file);
  place_counted_calls(profile);
  profile.holdups = add_up(std::move(profile.holdups));
  limit_timelines(profile, timeline_share(test, sharers));

  const std::vector<FunctionAccount> rows = account_functions(profile);
  // These are true only of this folder, so the profile is stored without them.
  Notes folder_notes = files_.write(folder, profile, rows, function_rows_share(test, sharers));
  // Written ahead of its turn, unless the budget has run out already.
  if (budget_.has_room_for(test, tests)) {
    std::vector<FunctionAccount> ordered = rows;
    order_rows(ordered, profile.functions, {});
    write_directly(folder / names::kAccountJson,
                   [&](Output& out) { write_account_json(profile, ordered, out); });
  }

  const Notes own_notes = profile.notes;
  std::optional<RunBuilder::Added> added;
  const auto add_to_run = [&] {
    if (!budget_.keep(test, tests, folder / names::kAccountJson))
      folder_notes.add(
          {std::string(kNoAccountKey),
           "account.json is left out; 'xraykit account --format=json' makes it from the test's folder"});
    profile.notes += folder_notes;
    added.emplace(run_.add(std::move(test), profile));
  };
  if (!run_turns_.take(ticket, add_to_run)) return;
  profile.notes = own_notes;
  write_directly(folder / names::kProfile, [&](Output& out) {
    write_profile_json(added->test, profile, added->stored_functions, out);
  });

  const Page::Part part = Page::prepare(added->test, std::move(profile), rows, added->run_functions);
  page_turns_.take(ticket, [&] { page_.add_test(added->test, part, added->run_functions); });
}

void ReportWriter::add_source_map(const SourceMap& map) {
  write_directly(folder_.path() / names::kSourceMap, [&](Output& out) { write_source_map_json(map, out); });
}

ReportResult ReportWriter::finish(const Notes& notes, std::optional<BuildTime> build) && {
  Run run = std::move(run_).finish(notes_ += notes, std::move(build));
  if (const std::optional<Note> note = left_out_note(run)) {
    run.notes.add(*note);
    run.profile.notes.add(*note);
  }
  std::vector<FunctionAccount> rows = account_functions(run.profile);
  sort_hottest_first(rows, run.profile.functions);
  write_directly(folder_.path() / names::kSummaryJson,
                 [&](Output& out) { write_summary_json(run, rows, out); });
  write_directly(folder_.path() / names::kFunctions,
                 [&](Output& out) { write_functions_json(run.profile.functions, out); });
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
        compare_reports(open_reports(request_.baseline), ReportFolder(folder_.path()),
                        parse_gate(request_.gate), request_.view);
    write_text(folder_.path() / names::kDiffMarkdown,
               diff_markdown(comparison, request_.view, kDefaultDiffRows));
    write_directly(folder_.path() / names::kDiffFlameGraph,
                   [&](Output& out) { write_diff_flame_graph(comparison, request_.view, out); });
    return {diff_in_brief(comparison, request_.view), !comparison.breaches.empty()};
  } catch (const std::runtime_error& error) {
    const bool gated = !request_.gate.limits.empty();
    return {fmt::format("{}: {}\n", gated ? "Gate FAILED" : "Baseline not used", error.what()), gated};
  }
}

}  // namespace xraykit
