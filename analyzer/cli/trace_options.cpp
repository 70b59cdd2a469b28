#include "cli/trace_options.h"

#include <algorithm>

#include "analysis/library_folding.h"
#include "read/report_folder.h"
#include "read/xray/companion.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {

namespace fs = std::filesystem;

Option instr_map_option() {
  return {"instr_map",
          {"m", "instr-map"},
          "FILE",
          "The instrumented binary, or its map in YAML, to name the functions of a log from LLVM's runtime. "
          "Repeat it for libraries that the program opens."};
}

Option output_option() {
  return {"output", {"o"}, "FILE", "Where to write; '-' is stdout. A name ending in .gz is compressed."};
}

Option keep_going_option() {
  return {"keep-going", {"k"}, "", "Leave out inputs and records that cannot be read."};
}

Option deduce_sibling_calls_option() {
  return {"deduce-sibling-calls",
          {"d"},
          "",
          "Accepted for llvm-xray's scripts: missed exits are always deduced."};
}

Option full_names_option() { return {"full-names", {}, "", "Shorten no name."}; }

std::vector<Option> with_view_options(std::vector<Option> options) {
  options.push_back({"short-names", {}, "", "Shorten names in machine formats and XRay logs too."});
  options.push_back({"group-templates", {}, "", "Show a template's instantiations as one function."});
  options.push_back(
      {"fold-libraries", {}, "", "Count the standard library and test frameworks as part of their callers."});
  return options;
}

Option demangle_option() { return {"demangle", {}, "", "Demangle names (the default)."}; }

Option no_demangle_option() { return {"no-demangle", {}, "", "Leave names mangled."}; }

LoadOptions load_options(const Arguments& arguments) {
  LoadOptions options = {.keep_going = arguments.flag("keep-going"),
                         .tally = {.matching = {.drop_open_calls = true}, .timeline = {}}};
  for (const Arguments::Given& map : arguments.all("instr_map")) options.instr_maps.emplace_back(map.value);
  return options;
}

bool has_view_options(const Arguments& arguments) {
  return std::ranges::any_of(with_view_options({}),
                             [&](const Option& option) { return arguments.flag(option.name); });
}

void apply_view_options(const Arguments& arguments, Profile& profile) {
  if (arguments.flag("fold-libraries")) {
    fold_library(profile);
    // A call that called only libraries now makes no call, which the log's count of leaf calls does not know.
    for (Thread& thread : profile.threads)
      for (NodeId id = 1; id < thread.tree.size(); ++id)
        thread.tree[id].stats.leaf_count = thread.tree[id].stats.leaf_total = 0;
  }
  if (arguments.flag("group-templates")) group_instantiations(profile);
  if (arguments.flag("short-names")) shorten_names(profile);
}

NameStyle name_style(const Arguments& arguments) {
  return arguments.flag("full-names") ? NameStyle::kFull : NameStyle::kUsual;
}

bool wants_demangling(const Arguments& arguments) {
  if (!arguments.flag("no-demangle")) return arguments.flag("demangle", true);
  return arguments.flag("demangle") &&
         arguments.all("demangle").back().position > arguments.all("no-demangle").back().position;
}

fs::path output_path(const Arguments& arguments, const std::vector<fs::path>& inputs) {
  fs::path output = arguments.text("output", "-");
  if (output == "-") return output;
  // A recording's binaries are inputs too, and no command writes a program.
  if (std::error_code missing;
      fs::is_regular_file(output, missing) && read_file_start(output, 4) == "\177ELF")
    throw Error("'{}' is a program or library; name another file for --output", printable(output.native()));
  for (const fs::path& input : inputs)
    if (std::error_code missing; fs::equivalent(input, output, missing) || is_file_of_report(output, input))
      throw Error("'{}' is an input; name another file for --output", printable(output.native()));
  return output;
}

fs::path output_path(const Arguments& arguments, const TraceInputs& inputs) {
  std::vector<fs::path> paths = inputs.options.instr_maps;
  for (const Input& input : inputs.files) {
    paths.push_back(input.path);
    paths.push_back(companion_path(input.path));
  }
  return output_path(arguments, paths);
}

}  // namespace xraykit
