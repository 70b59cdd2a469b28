// What the commands that read traces share: their common options, their inputs and their output.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.h"
#include "model/readable_name.h"
#include "read/input.h"

namespace xraykit {

Option instr_map_option();
Option output_option();
Option keep_going_option();
Option deduce_sibling_calls_option();
Option full_names_option();
// `options`, followed by those that apply_view_options() obeys.
std::vector<Option> with_view_options(std::vector<Option> options);

// What a command's operands name. There is always at least one input.
struct TraceInputs {
  TraceInputs(const std::vector<std::string>& operands, LoadOptions load_options);
  // With the command's --instr_map and, where it has one, --keep-going. No timeline is kept.
  explicit TraceInputs(const Arguments& arguments);

  bool are_event_logs() const;
  Profile load_profile();

  LoadOptions options;
  Notes notes;
  std::vector<Input> files;
  Symbolizer symbolizer;
};

bool has_view_options(const Arguments& arguments);
void apply_view_options(const Arguments& arguments, Profile& profile);
NameStyle name_style(const Arguments& arguments);

// --output, or "-". Refuses a file that is one of `inputs`.
std::filesystem::path output_path(const Arguments& arguments,
                                  const std::vector<std::filesystem::path>& inputs);
std::filesystem::path output_path(const Arguments& arguments, const TraceInputs& inputs);

void print_notes(const Notes& notes);
// Says why a result may be empty, and what to do about it.
void print_no_calls_notice(const TraceInputs& inputs);

}  // namespace xraykit
