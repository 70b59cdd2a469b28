#pragma once

#include <string>
#include <vector>

#include "analysis/events/call_durations.h"
#include "read/input.h"

namespace xraykit {

// What a command's operands name, and the ways to read it. There is always at least one input.
class TraceInputs {
 public:
  TraceInputs(const std::vector<std::string>& operands, LoadOptions load_options);

  bool are_event_logs() const;
  bool is_one_event_log() const { return files.size() == 1 && are_event_logs(); }

  Profile load_profile();
  CallGraph load_call_graph();
  // These two are for event logs.
  Trace open(const Input& log);
  CallDurations measure(CallDurations::Keep keep);

  // Naming thousands of functions can take longer than reading their log. After this, the functions of a lone
  // log from LLVM's runtime go by their ids until name_deferred() is given the few that are shown.
  void defer_names() { defers_names_ = is_one_event_log(); }
  void name_deferred(Profile& profile, std::span<const FunctionId> shown) const;

  // Why a result may be empty, and what to do about it.
  std::string no_calls_message() const;

  LoadOptions options;
  std::vector<Input> files;

 private:
  Notes notes_;
  Symbolizer symbolizer_;
  bool defers_names_ = false;
  FunctionNamer deferred_namer_;
};

void print_notes(const Notes& notes);

}  // namespace xraykit
