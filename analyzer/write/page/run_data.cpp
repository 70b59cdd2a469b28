#include "write/page/run_data.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/histogram.h"
#include "model/library_folding.h"
#include "model/readable_name.h"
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
std::string stack_json(const OpenStack& stack) {
  Columns frames{"function", "repeats", "duration"};
  auto call = stack.calls.rbegin();
  for (size_t count = 0; count < kMostFrames && call != stack.calls.rend(); ++count) {
    const auto end =
        std::find_if(call, stack.calls.rend(), [&](const Span& s) { return s.function != call->function; });
    frames.add_row({call->function, static_cast<uint64_t>(end - call), std::prev(end)->duration});
    call = end;
  }
  return fmt::format(R"({{"process":{},"tid":{},"name":{},"frames":{},"leftOut":{}}})", stack.process,
                     stack.tid, json_string(stack.thread_name), frames.json(), stack.calls.rend() - call);
}

std::string page_test_json(Test test, const FunctionTable& functions) {
  const bool stopped = test.stopped_abruptly();
  const std::vector<OpenStack> stacks = std::exchange(test.open_stacks, {});
  const std::span shown = std::span(stacks).first(std::min(stacks.size(), kMostStacks));
  return fmt::format(
      R"({{"summary":{},"stopped":{},"stacks":{},"stacksLeftOut":{},"waitsIn":{}}})",
      test_json(test, functions), stopped, json_array(shown, stack_json), stacks.size() - shown.size(),
      json_array(test.holdups, [](const Holdup& holdup) { return std::to_string(holdup.function); }));
}

// Template metaprograms make names of megabytes, and a browser's strings have a limit.
std::string name_json(std::string_view name) {
  return json_string(ellipsized(valid_utf8(name), kLongestName));
}

std::string functions_json(const FunctionTable& functions) {
  std::vector<std::string> rows(functions.size());
  parallel_for(rows.size(), [&](size_t id, unsigned) {
    const Function& function = functions[static_cast<FunctionId>(id)];
    rows[id] =
        fmt::format(R"([{},{},{},{},{},"{}"])", name_json(function.name), name_json(short_name(function)),
                    name_json(group_name(function)), json_string(function.file), function.line,
                    is_library(function) ? "library" : kind_name(function.kind));
  });
  return json_array(rows, std::identity());
}

std::string buckets_json() {
  Columns buckets{"midpoint"};
  for (uint32_t bucket = 0; bucket < formats::kBucketCount; ++bucket)
    buckets.add_row({formats::bucket_midpoint(bucket)});
  return buckets.json();
}

}  // namespace

std::string run_json(const Run& run, const FunctionTable& functions, const Reach& reach) {
  return fmt::format(R"({{"tests":{},"functions":{},"reach":{},"buckets":{},"notes":{},"build":{}}})",
                     json_array(run.tests, [&](const Test& test) { return page_test_json(test, functions); }),
                     functions_json(functions), reach.json(run.tests), buckets_json(),
                     notes_json(run.profile.notes), run.build ? build_json(*run.build) : "null");
}

}  // namespace xraykit
