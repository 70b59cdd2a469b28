// How executables and libraries were compiled. That decides which calls there are to count.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace xraykit {

struct ModuleBuild {
  // Of its instrumented source files, the commonest first: "GCC 12 -O2", "clang 22 -O0 threshold=200". Empty
  // if its debug information does not say.
  std::vector<std::string> ways;
  std::set<std::string> left_out;  // Source files that were compiled without instrumentation.
};

class ModuleBuilds {
 public:
  // `name` is the module's file name, of which a library's version is dropped. Modules that share one are
  // described together.
  void add(const std::string& name, const ModuleBuild& build);
  ModuleBuilds& operator+=(const ModuleBuilds& other);

  const std::map<std::string, ModuleBuild>& all() const { return builds_; }
  ModuleBuild together() const;

 private:
  std::map<std::string, ModuleBuild> builds_;
};

}  // namespace xraykit
