#include "write/page/run_data.h"

#include <algorithm>

#include "analysis/library_folding.h"
#include "formats/histogram.h"
#include "names/readable_name.h"
#include "support/parallel.h"
#include "support/text.h"
#include "write/json_parts.h"
#include "write/page/payload.h"

namespace xraykit {
namespace {

constexpr size_t kMostStacks = 32;   // For each test.
constexpr size_t kMostFrames = 200;  // For each stack, counting direct recursion once.
constexpr size_t kLongestName = 4000;

// Innermost first.
JsonText stack_json(const OpenStack& stack) {
  Columns frames{"function", "repeats", "duration", "line"};
  auto call = stack.calls.rbegin();
  for (size_t count = 0; count < kMostFrames && call != stack.calls.rend(); ++count) {
    const auto end =
        std::find_if(call, stack.calls.rend(), [&](const Span& s) { return s.function != call->function; });
    frames.add_row(
        {call->function, static_cast<uint64_t>(end - call), std::prev(end)->duration, call->call_line});
    call = end;
  }
  return json_object("process", stack.process, "tid", stack.tid, "name", stack.thread_name, "frames",
                     frames.json(), "leftOut", stack.calls.rend() - call);
}

JsonText page_test_json(Test test, const FunctionTable& functions) {
  const bool stopped = test.stopped_abruptly();
  const std::vector<OpenStack> stacks = std::exchange(test.open_stacks, {});
  const std::span shown = std::span(stacks).first(std::min(stacks.size(), kMostStacks));
  return json_object("summary", test_json(test, functions), "stopped", stopped, "stacks",
                     json_array(shown, stack_json), "stacksLeftOut", stacks.size() - shown.size(), "waitsIn",
                     json_array(test.holdups, [](const Holdup& holdup) { return holdup.function; }));
}

// Template metaprograms make names of megabytes, and a browser's strings have a limit.
std::string page_name(std::string_view name) { return ellipsized(valid_utf8(name), kLongestName); }

JsonText functions_json(const FunctionTable& functions) {
  std::vector<JsonText> rows(functions.size());
  parallel_for(rows.size(), [&](size_t id, unsigned) {
    const Function& function = functions[static_cast<FunctionId>(id)];
    JsonWriter row;
    row.begin_array();
    for (const std::string& name : {function.name, short_name(function), group_name(function)})
      row.value(page_name(name));
    row.value(function.file);
    row.value(function.line);
    row.value(is_library(function) ? "library" : kind_name(function.kind));
    row.end_array();
    rows[id] = std::move(row).take();
  });
  return json_array(rows, std::identity());
}

JsonText buckets_json() {
  Columns buckets{"midpoint"};
  for (uint32_t bucket = 0; bucket < formats::kBucketCount; ++bucket)
    buckets.add_row({formats::bucket_midpoint(bucket)});
  return buckets.json();
}

}  // namespace

JsonText run_json(const Run& run, const FunctionTable& functions, const Reach& reach) {
  return json_object(
      "tests", json_array(run.tests, [&](const Test& test) { return page_test_json(test, functions); }),
      "functions", functions_json(functions), "reach", reach.json(run.tests), "buckets", buckets_json(),
      "notes", notes_json(run.profile.notes), "build", run.build ? build_json(*run.build) : JsonText{"null"});
}

}  // namespace xraykit
