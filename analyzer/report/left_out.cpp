#include "report/left_out.h"

#include <fmt/ranges.h>

#include <set>

#include "write/view.h"

namespace xraykit {
namespace {

std::string some_of(const std::set<std::string>& files) {
  constexpr size_t kNamed = 3;
  if (files.size() <= kNamed) return fmt::format("{}", fmt::join(files, ", "));
  return fmt::format("{} and {}", fmt::join(files.begin(), std::next(files.begin(), kNamed), ", "),
                     counted(files.size() - kNamed, "more file"));
}

}  // namespace

std::optional<Note> left_out_note(const Run& run) {
  constexpr std::string_view kThreshold = "threshold=";
  const ModuleBuild build = run.profile.modules.together();
  std::set<std::string> parts;
  if (!build.left_out.empty()) parts.insert(some_of(build.left_out));
  for (const std::string& way : build.ways) {
    if (const size_t at = way.find(kThreshold); at != way.npos)
      if (const int instructions = std::atoi(way.c_str() + at + kThreshold.size()); instructions > 1)
        parts.insert(fmt::format("functions with no loop and under {} instructions", instructions));
    if (way.ends_with("attribute-list")) parts.insert("what the attribute list leaves out");
  }
  for (const Test& test : run.tests)
    for (const Process& process : test.processes)
      if (process.instrumentation.contains("clude=")) parts.insert("what include= and exclude= leave out");
  if (parts.empty()) return std::nullopt;
  return Note{
      std::string(kLeftOutKey),
      fmt::format("not instrumented, so the time counts as the callers': {}", fmt::join(parts, "; "))};
}

}  // namespace xraykit
