#include "symbols/compiler_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace xraykit {
namespace {

// The options that bear on which functions have hooks, and which calls are inlined away.
struct Options {
  explicit Options(const std::string& producer) {
    std::istringstream words(producer);
    for (std::string word, previous; words >> word; previous = word) {
      const bool is_gcc_version = producer.starts_with("GNU C") && previous.starts_with('C');
      if (compiler.empty() && (is_gcc_version || (previous == "version" && producer.contains("clang"))))
        compiler = fmt::format("{} {}", is_gcc_version ? "GCC" : "clang", std::atoi(word.c_str()));
      // Clang puts a space before some values.
      if (previous == "-fxray-instruction-threshold=") word = previous + word;
      take(word);
    }
  }

  void take(const std::string& word) {
    const auto switch_on = [&](bool& setting, std::string_view on, std::string_view off) {
      if (word.starts_with(on) || word.starts_with(off)) setting = word.starts_with(on);
    };
    if (word.starts_with("-O")) level = word == "-O" ? "-O1" : word;
    if (word.starts_with("-fxray-instruction-threshold=")) threshold = word.substr(word.find('=') + 1);
    has_list |= word.starts_with("-fxray-attr-list");
    if (word == "-fxray-instrument" || word == "-fno-xray-instrument")
      has_sleds = word == "-fxray-instrument";
    switch_on(has_no_bundle, "-fxray-instrumentation-bundle=none", "-fxray-instrumentation-bundle=f");
    switch_on(has_hooks, "-minstrument-return=call", "-minstrument-return=none");
    switch_on(has_hooks, "-finstrument-functions", "-fno-instrument-functions");
    switch_on(links_together, "-flto", "-fno-lto");
    if (word == "-fno-inline" || word == "-finline") inlines = word == "-finline";
    are_recorded |= word.starts_with("-g");
  }

  bool is_instrumented() const { return has_hooks || (has_sleds && !has_no_bundle); }

  std::string way() const {
    return fmt::format(
        "{} {}{}{}{}{}", compiler, level, links_together ? " -flto" : "", inlines ? "" : " -fno-inline",
        has_sleds && threshold != "1" ? " threshold=" + threshold : "", has_list ? " attribute-list" : "");
  }

  std::string compiler, level = "-O0", threshold = "200";
  bool are_recorded = false, has_sleds = false, has_no_bundle = false, has_hooks = false, has_list = false;
  bool links_together = false, inlines = true;
};

}  // namespace

UnitOptions unit_options(const std::string& producer) {
  const Options options(producer);
  return {!options.are_recorded || options.level != "-O0",
          options.links_together || producer.starts_with("GNU GIMPLE")};
}

ModuleBuild describe_build(std::span<const CompileUnit> units) {
  ModuleBuild build;
  std::map<std::string, size_t> files_by_way;
  bool knows_options = false;
  for (const CompileUnit& unit : units) {
    const Options options(unit.producer);
    if (options.compiler.empty()) continue;  // An assembler's, or the link step's own.
    knows_options |= options.are_recorded;
    // Sources that are not on this machine are the toolchain's, such as a sanitizer's runtime.
    if (options.is_instrumented())
      ++files_by_way[options.way()];
    else if (std::error_code absent; std::filesystem::exists(unit.file, absent))
      build.left_out.insert(unit.file);
  }
  if (!knows_options) return {};
  for (const auto& [way, files] : files_by_way) build.ways.push_back(way);
  std::ranges::stable_sort(build.ways, std::greater(),
                           [&](const std::string& way) { return files_by_way[way]; });
  return build;
}

}  // namespace xraykit
