// Reads how a module was compiled from its debug information, where compilers note their version and options.
#pragma once

#include <span>
#include <string>

#include "model/module_build.h"

namespace xraykit {

struct CompileUnit {
  std::string file;
  std::string producer;  // "GNU C++17 12.2.0 -g -O2 -mfentry". It may hold private macros, so no report does.
};

struct UnitOptions {
  bool may_be_optimised = true, links_together = false;
};

UnitOptions unit_options(const std::string& producer);

ModuleBuild describe_build(std::span<const CompileUnit> units);

}  // namespace xraykit
