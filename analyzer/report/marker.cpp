#include "report/marker.h"

#include <fstream>

#include "formats/report.h"
#include "read/report_folder.h"
#include "support/output.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// By size and not by time, since a report is often copied or unpacked.
std::string listing_of(const fs::directory_entry& file, const fs::path& report) {
  std::error_code gone;
  return fmt::format("{} {}", file.file_size(gone),
                     printable(file.path().lexically_relative(report).native()));
}

}  // namespace

void write_marker(const fs::path& report) {
  std::set<std::string> lines;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(report))
    if (entry.is_regular_file() && entry.path().filename() != formats::report::kSummaryText)
      lines.insert(listing_of(entry, report));
  Output marker(report / formats::report::kMarker, Output::Placement::kDirect);
  marker.write("xraykit made this folder, and replaces these files with the next report.\n");
  for (const std::string& line : lines) marker.print("{}\n", line);
  marker.commit();
}

OwnFiles::OwnFiles(const fs::path& report) : report_(report) {
  std::ifstream marker(report / formats::report::kMarker);
  std::string line;
  for (std::getline(marker, line); std::getline(marker, line);) lines_.insert(line);
}

bool OwnFiles::contains(const fs::directory_entry& file) const {
  const fs::path relative = file.path().lexically_relative(report_);
  // The summary names its own folder, so its size would make two equal reports differ. 0.1.0 listed nothing.
  const bool is_unlisted =
      relative == formats::report::kMarker || relative == formats::report::kSummaryText || lines_.empty();
  return is_unlisted ? is_name_in_report(relative) : lines_.contains(listing_of(file, report_));
}

}  // namespace xraykit
