// What the commands that read traces share: their common options and their output.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/trace_inputs.h"
#include "names/readable_name.h"

namespace xraykit {

Option instr_map_option();
Option output_option();
Option keep_going_option();
Option deduce_sibling_calls_option();
Option full_names_option();
// `options`, followed by those that apply_view_options() obeys.
std::vector<Option> with_view_options(std::vector<Option> options);

Option demangle_option();
Option no_demangle_option();
// For an option whose choices are an enum's names, in order.
template <typename Enum, typename Names>
Enum chosen(const Arguments& arguments, std::string_view option, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, arguments.text(option)) - names.begin());
}

// From the command's --instr_map and --keep-going. Calls are counted as llvm-xray counts them, and no
// timeline is kept.
LoadOptions load_options(const Arguments& arguments);

bool has_view_options(const Arguments& arguments);
void apply_view_options(const Arguments& arguments, Profile& profile);
NameStyle name_style(const Arguments& arguments);
// Of --demangle and --no-demangle, the later one wins.
bool wants_demangling(const Arguments& arguments);

// --output, or "-". Refuses a file that is one of `inputs`.
std::filesystem::path output_path(const Arguments& arguments,
                                  const std::vector<std::filesystem::path>& inputs);
std::filesystem::path output_path(const Arguments& arguments, const TraceInputs& inputs);

}  // namespace xraykit
