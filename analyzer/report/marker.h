// The file that marks a folder as a report. It lists what xraykit wrote there, so that the next run can tell
// which files people have added or changed since.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace xraykit {

// Lists all that is in `report` now.
void write_marker(const std::filesystem::path& report);

class OwnFiles {
 public:
  explicit OwnFiles(const std::filesystem::path& report);

  bool contains(const std::filesystem::directory_entry& file) const;

 private:
  std::filesystem::path report_;
  std::set<std::string> lines_;
};

}  // namespace xraykit
