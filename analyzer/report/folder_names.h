#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "model/run.h"

namespace xraykit {

// Gives tests folder names that are distinct and safe: in a shell, in a URL, in an archive, and on the
// case-blind file systems to which reports get copied. A name that is safe already stays as it is.
class FolderNames {
 public:
  // Never in a result, so that joining two results with it makes one more distinct name.
  static constexpr char kJoiner = '~';

  std::string claim(std::string_view test_name);

 private:
  std::map<std::string, unsigned> claims_;  // How often each name, in lower case, was wanted.
};

// Relative to the report.
std::string test_directory(std::string_view folder_name);

// A test's last round gets the folder of its name, and the earlier ones add "~~1" and so on.
void give_directories(std::span<Test> tests);

}  // namespace xraykit
