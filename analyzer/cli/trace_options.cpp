#include "cli/trace_options.h"

#include <algorithm>

#include "formats/log_companion.h"
#include "model/library_folding.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {

namespace fs = std::filesystem;

Option instr_map_option() {
  return {"instr_map",
          {"m", "instr-map"},
          "FILE",
          "The instrumented binary, or its map in YAML, to name the functions of a log from LLVM's runtime."};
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

TraceInputs::TraceInputs(const std::vector<std::string>& operands, LoadOptions load_options)
    : options(std::move(load_options)),
      files(find_inputs(std::vector<fs::path>(operands.begin(), operands.end()), options, notes)) {
  if (!files.empty()) return;
  print_notes(notes);
  throw Error(
      "found no recording, XRay log or time trace in '{}'. Build with SANITIZER=xray or 'xraykit cc', and "
      "run with "
      "XRAYKIT_DIR set to a writable folder",
      printable(operands.front()));
}

TraceInputs::TraceInputs(const Arguments& arguments)
    : TraceInputs(arguments.operands, {.instr_map = arguments.text("instr_map"),
                                       .keep_going = arguments.flag("keep-going"),
                                       .timeline = {}}) {}

bool TraceInputs::are_event_logs() const {
  return std::ranges::all_of(files, [](const Input& input) { return input.kind == Input::Kind::kEventLog; });
}

Profile TraceInputs::load_profile() {
  Profile profile = xraykit::load_profile(files, options, symbolizer);
  profile.notes += notes;
  return profile;
}

bool has_view_options(const Arguments& arguments) {
  return std::ranges::any_of(with_view_options({}),
                             [&](const Option& option) { return arguments.flag(option.name); });
}

void apply_view_options(const Arguments& arguments, Profile& profile) {
  if (arguments.flag("fold-libraries")) fold_library(profile);
  if (arguments.flag("group-templates")) group_instantiations(profile);
  if (arguments.flag("short-names")) shorten_names(profile);
}

NameStyle name_style(const Arguments& arguments) {
  return arguments.flag("full-names") ? NameStyle::kFull : NameStyle::kUsual;
}

fs::path output_path(const Arguments& arguments, const std::vector<fs::path>& inputs) {
  fs::path output = arguments.text("output", "-");
  if (output == "-") return output;
  for (const fs::path& input : inputs)
    if (std::error_code missing; fs::equivalent(input, output, missing))
      throw Error("'{}' is an input; name another file for --output", printable(output.native()));
  return output;
}

fs::path output_path(const Arguments& arguments, const TraceInputs& inputs) {
  std::vector<fs::path> paths = {inputs.options.instr_map};
  for (const Input& input : inputs.files) {
    paths.push_back(input.path);
    paths.push_back(fs::path(input.path) += formats::companion::kSuffix);
  }
  return output_path(arguments, paths);
}

void print_notes(const Notes& notes) {
  for (const Note& note : notes.all()) print_notice(note.message());
}

void print_no_calls_notice(const TraceInputs& inputs) {
  const std::string name = printable(inputs.files.front().path.native());
  if (inputs.are_event_logs())
    print_notice(
        fmt::format("'{}' holds no whole call. XRay drops calls under 5 us unless "
                    "func_duration_threshold_us=0, and leaves small "
                    "functions out unless built with -fxray-instruction-threshold=1",
                    name));
  else
    print_notice(
        fmt::format("'{}' holds no calls. Build the code of interest with SANITIZER=xray or 'xraykit cc', "
                    "and check any include= "
                    "and exclude= in XRAYKIT_OPTIONS",
                    name));
}

}  // namespace xraykit
