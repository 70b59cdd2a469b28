#include "launch/switch/copies.h"

#include "read/report_folder.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/output.h"
#include "support/text.h"

namespace xraykit {

namespace fs = std::filesystem;

fs::path copy_if_different(const fs::path& file, const fs::path& folder) {
  const MappedFile source(file);
  fs::path copy = folder / file.filename();
  if (exists(copy) && MappedFile(copy).bytes() == source.bytes()) return copy;
  create_directories(folder);
  Output output(copy);
  output.write(source.bytes());
  output.commit();
  return copy;
}

void copy_baseline(const fs::path& report, const fs::path& copy) {
  if (!is_regular_file(report / "summary.json") && reports_in(report).empty())
    throw Error(
        "XRAYKIT_BASELINE names '{}', which is not a report folder. Name an earlier xray-report or a folder "
        "of them, or "
        "set it to nothing.",
        printable(report.native()));
  const fs::path fresh = copy.native() + ".new";
  remove_all(fresh);
  // File by file, as a copy of a read-only folder could not be replaced later.
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(report)) {
    if (!entry.is_regular_file()) continue;
    const fs::path to = fresh / entry.path().lexically_relative(report);
    create_directories(to.parent_path());
    fs::copy_file(entry, to);
  }
  remove_all(copy);
  fs::rename(fresh, copy);
}

}  // namespace xraykit
