#include "report/kept_reports.h"

#include <unistd.h>

#include "formats/report.h"
#include "read/report_folder.h"
#include "report/marker.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view kKeptPrefix = "kept-";

// Files that someone has saved there stay.
void remove_own_files(const fs::path& report) {
  const OwnFiles own(report);
  const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(report), {});
  std::error_code not_empty;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    if (entry->is_directory() || own.contains(*entry)) fs::remove(*entry, not_empty);
  fs::remove(report, not_empty);
}

}  // namespace

fs::path keep_report(const fs::path& source, const fs::path& folder, size_t most) {
  namespace names = formats::report;
  const ReportFolder report(source);
  if (!fs::exists(source / names::kSummaryJson))
    throw Error("'{}' is one test of a report; name the whole report", printable(source.native()));
  if (fs::exists(folder) && is_report(folder))
    throw Error("'{}' is a report itself; name a folder to keep reports in", printable(folder.native()));
  fs::create_directories(folder);
  uint64_t last = 0;
  for (const fs::path& entry : fs::directory_iterator(folder))
    if (const std::string name = entry.filename(); name.starts_with(kKeptPrefix))
      last = std::max<uint64_t>(last, std::strtoull(name.c_str() + kKeptPrefix.size(), nullptr, 10));

  const fs::path staged = folder / fmt::format(".{}{}", kKeptPrefix, ::getpid());
  fs::create_directories(staged / names::kTests);
  for (const std::string_view file : {names::kSummaryJson, names::kFunctions, names::kSourceMap})
    if (fs::exists(source / file)) fs::copy_file(source / file, staged / file);
  for (const Test& test : report.index().tests) {
    fs::create_directories(staged / test.directory);
    fs::copy_file(source / test.directory / names::kProfile, staged / test.directory / names::kProfile);
  }
  write_marker(staged);
  fs::path kept = folder / fmt::format("{}{:06}", kKeptPrefix, last + 1);
  fs::rename(staged, kept);

  std::vector<fs::path> ours = reports_in(folder);
  std::erase_if(ours,
                [](const fs::path& each) { return !each.filename().native().starts_with(kKeptPrefix); });
  for (size_t index = 0; index + most < ours.size(); ++index) remove_own_files(ours[index]);
  return kept;
}

}  // namespace xraykit
