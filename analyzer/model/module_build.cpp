#include "model/module_build.h"

#include <algorithm>

namespace xraykit {
namespace {

void take_in(ModuleBuild& whole, const ModuleBuild& part) {
  for (const std::string& way : part.ways)
    if (!std::ranges::contains(whole.ways, way)) whole.ways.push_back(way);
  whole.left_out.insert_range(part.left_out);
}

}  // namespace

std::string module_name(const std::string& file_name) {
  const size_t version = file_name.find(".so.");
  return version != file_name.npos ? file_name.substr(0, version + 3) : file_name;
}

void ModuleBuilds::add(const std::string& name, const ModuleBuild& build) {
  if (!build.ways.empty() || !build.left_out.empty()) take_in(builds_[module_name(name)], build);
}

ModuleBuilds& ModuleBuilds::operator+=(const ModuleBuilds& other) {
  for (const auto& [name, build] : other.builds_) add(name, build);
  return *this;
}

ModuleBuild ModuleBuilds::together() const {
  ModuleBuild whole;
  for (const auto& [name, build] : builds_) take_in(whole, build);
  return whole;
}

}  // namespace xraykit
