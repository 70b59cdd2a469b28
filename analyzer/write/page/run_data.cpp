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

constexpr size_t kLongestName = 4000;

JsonText page_test_json(Test test, const FunctionTable& functions) {
  const bool stopped = test.stopped_abruptly();
  const bool has_account = !std::ranges::contains(test.notes.all(), kNoAccountKey, &Note::key);
  // The explanations have these.
  test.open_stacks.clear();
  test.incidents.clear();
  return json_object("summary", test_json(test, functions), "stopped", stopped, "hasAccount", has_account,
                     "waitsIn",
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

JsonText run_json(const Run& run, const FunctionTable& functions, const JsonText& reach) {
  return json_object(
      "tests", json_array(run.tests, [&](const Test& test) { return page_test_json(test, functions); }),
      "functions", functions_json(functions), "reach", reach, "buckets", buckets_json(), "notes",
      notes_json(run.profile.notes), "build", run.build ? build_json(*run.build) : JsonText{"null"});
}

}  // namespace xraykit
