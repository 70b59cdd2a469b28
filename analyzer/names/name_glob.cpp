#include "names/name_glob.h"

#include <fnmatch.h>

#include "names/demangle.h"
#include "names/readable_name.h"

namespace xraykit {

bool matches_glob(const std::string& glob, const std::string& name) {
  return glob == name || ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool matches_glob(const std::string& glob, const Function& function) {
  const std::string brief = printed_name(function, NameStyle::kUsual);
  return matches_glob(glob, function.name) || matches_glob(glob, brief) ||
         matches_glob(glob, brief.substr(0, brief.find('('))) ||
         matches_glob(glob, qualified_name(function.symbol));
}

}  // namespace xraykit
