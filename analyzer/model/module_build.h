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

// A file name less a library's version, which may change between the reports compared: "libz.so".
std::string module_name(const std::string& file_name);

class ModuleBuilds {
 public:
  // `name` is the module's file name. Modules that share a module_name are described together.
  void add(const std::string& name, const ModuleBuild& build);
  ModuleBuilds& operator+=(const ModuleBuilds& other);

  const std::map<std::string, ModuleBuild>& all() const { return builds_; }
  ModuleBuild together() const;

 private:
  std::map<std::string, ModuleBuild> builds_;
};

}  // namespace xraykit
