#include "diff/same_build.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

// One more kind is no conflict: a new file may have options of its own, and a test may start a new program.
template <typename Kinds>
bool are_nested(const Kinds& a, const Kinds& b) {
  const std::set<std::string> first(a.begin(), a.end()), second(b.begin(), b.end());
  return std::ranges::includes(first, second) || std::ranges::includes(second, first);
}

bool agree(const ModuleBuild& a, const ModuleBuild& b) {
  if (a.ways.empty() || b.ways.empty()) return true;
  return are_nested(a.ways, b.ways) && std::ranges::contains(a.ways, b.ways.front()) &&
         std::ranges::contains(b.ways, a.ways.front());
}

std::set<std::string> instrumentation_of(const Profile& profile) {
  std::set<std::string> kinds;
  for (const Process& process : profile.processes)
    if (!process.instrumentation.empty()) kinds.insert(process.instrumentation);
  return kinds;
}

// A source file whose functions were counted in `one`, and that `other` has only without instrumentation.
std::string counted_only_in(const Profile& one, const Profile& other) {
  std::set<std::string> left_out = other.modules.together().left_out;
  for (FunctionId id = 0; id < other.functions.size(); ++id) left_out.erase(other.functions[id].file);
  for (const std::string& file : one.modules.together().left_out) left_out.erase(file);
  for (FunctionId id = 0; id < one.functions.size(); ++id)
    if (left_out.contains(one.functions[id].file)) return one.functions[id].file;
  return {};
}

}  // namespace

void require_same_build(const TestProfile& before, const TestProfile& after) {
  const auto refuse = [&](const std::string& difference) {
    throw Error("cannot compare: {}; make both reports with one compiler and the same options",
                printable(difference));
  };
  const auto refuse_builds = [&](const std::string& what, const ModuleBuild& old_build,
                                 const ModuleBuild& build) {
    refuse(fmt::format("{} was built with '{}' and then with '{}'", what, fmt::join(old_build.ways, ", "),
                       fmt::join(build.ways, ", ")));
  };
  const std::string test = fmt::format("test '{}'", after.test.label());
  const auto old_kinds = instrumentation_of(before.profile), new_kinds = instrumentation_of(after.profile);
  if (!are_nested(old_kinds, new_kinds))
    refuse(fmt::format("{} has different instrumentation, '{}' and then '{}'", test,
                       fmt::join(old_kinds, ", "), fmt::join(new_kinds, ", ")));

  const ModuleBuilds &old_modules = before.profile.modules, &modules = after.profile.modules;
  for (const auto& [name, build] : modules.all())
    if (const auto old = old_modules.all().find(name);
        old != old_modules.all().end() && !agree(old->second, build))
      refuse_builds(fmt::format("'{}' in {}", name, test), old->second, build);
  if (!are_nested(old_modules.together().ways, modules.together().ways))
    refuse_builds(test, old_modules.together(), modules.together());
  for (const std::string& file :
       {counted_only_in(before.profile, after.profile), counted_only_in(after.profile, before.profile)})
    if (!file.empty()) refuse(fmt::format("'{}' is instrumented in only one run of {}", file, test));
}

}  // namespace xraykit
