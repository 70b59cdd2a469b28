// Writes a report folder's files, from tests as they pass.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "analysis/account.h"
#include "explain/explain.h"
#include "model/source_map.h"
#include "read/profile_json.h"
#include "report/budget.h"
#include "report/run_builder.h"
#include "report/staged_folder.h"
#include "report/test_files.h"
#include "report/test_run.h"
#include "support/turns.h"
#include "write/page/page.h"

namespace xraykit {

class ReportWriter {
 public:
  // Of `request` it uses what is not about single tests. The report never replaces one of `inputs`.
  ReportWriter(const ReportRequest& request, std::vector<std::filesystem::path> inputs);

  std::filesystem::path staged_path() const { return folder_.path(); }

  // Writes the directories of `count` tests, in parallel. `read` gives a test, followed by its cases. The
  // same tests always make the same bytes.
  void add_tests(size_t count, const std::function<std::vector<TestProfile>(size_t index)>& read);
  void add_source_map(const SourceMap& map);

  // Writes the run's own files and puts the folder in place.
  ReportResult finish(const Notes& notes, std::optional<BuildTime> build) &&;

 private:
  // It is one of `count` tests, or a case of one.
  void add(const Turns::Ticket& ticket, Test test, Profile profile, size_t count);
  Explanations explain_failures() const;
  ReportResult compare_with_baseline() const;

  const ReportRequest& request_;
  StagedFolder folder_;
  Notes notes_;
  TestFiles files_;
  AccountBudget budget_;
  RunBuilder run_;
  Page page_;
  Turns run_turns_, page_turns_;
};

}  // namespace xraykit
