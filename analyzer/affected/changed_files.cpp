#include "affected/changed_files.h"

#include <algorithm>
#include <map>

#include "read/report_folder.h"
#include "support/mapped_file.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

bool is_output_folder(const fs::path& folder) {
  return fs::exists(folder / "CMakeCache.txt") || fs::exists(folder / "meson-private") || is_report(folder);
}

bool is_left_by_tools(const fs::path& file) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return false;
  const std::string start = read_file_start(file, 8);
  return start.starts_with("\177ELF") || start == "!<arch>\n" || file.filename() == ".wraplock" ||
         file.extension() == ".pyc" || file.extension() == ".d" || file.extension() == ".xraykit";
}

}  // namespace

Words new_files(const Git& git) {
  std::map<fs::path, bool> outputs;
  Words files = git.untracked_files();
  std::erase_if(files, [&](const std::string& file) {
    for (fs::path folder = fs::path(file).parent_path(); !folder.empty(); folder = folder.parent_path()) {
      const auto [known, added] = outputs.try_emplace(folder);
      if (added) known->second = is_output_folder(git.top() / folder);
      if (known->second) return true;
    }
    return is_left_by_tools(git.top() / file);
  });
  return files;
}

}  // namespace xraykit
