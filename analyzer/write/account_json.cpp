#include "write/account_json.h"

#include "formats/report.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

void write_row(const Profile& profile, const FunctionAccount& row, JsonWriter& json) {
  const Function& function = profile.functions[row.function];
  const auto ns = [&](uint64_t ticks) { return to_nanoseconds(ticks, profile.ticks_per_second); };
  json.begin_object();
  json.members("name", function.name, "file", function.file, "line", function.line);
  json.members("count", row.count, "timed", row.timed, "total_ns", ns(row.total), "self_ns", ns(row.self));
  json.members("net_self_ns", ns(row.net_self), "net_total_ns", ns(row.net_total));
  if (profile.measures_cpu) json.members("cpu_ns", ns(row.cpu), "wait_ns", ns(row.wait));
  json.members("min_ns", ns(row.min), "p50_ns", ns(row.p50), "p90_ns", ns(row.p90), "p99_ns", ns(row.p99));
  json.members("max_ns", ns(row.max));
  if (row.sampled()) json.members("sampled", true);
  if (row.estimated) json.members("estimated", true);
  if (row.unfinished != 0) json.members("unfinished", row.unfinished);
  if (function.kind != Function::Kind::kCode) json.members("kind", kind_name(function.kind));
  json.end_object();
}

void write_shared_members(const Profile& profile, std::span<const FunctionAccount> rows, JsonWriter& json) {
  json.members("version", formats::report::kVersion, "counts_are_lower_bounds",
               profile.notes.counts_are_lower_bounds());
  json.members("notes", notes_json(profile.notes));
  json.key("functions").array(rows, [&](const FunctionAccount& row) { write_row(profile, row, json); });
}

}  // namespace

void write_account_json(const Profile& profile, std::span<const FunctionAccount> rows, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  write_shared_members(profile, rows, json);
  json.end_object();
  json.finish();
}

void write_summary_json(const Run& run, std::span<const FunctionAccount> rows, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  write_shared_members(run.profile, rows, json);
  json.break_line();
  json.members("run_notes", notes_json(run.notes), "modules", modules_json(run.profile.modules));
  if (run.build) json.members("build", build_json(*run.build));
  json.key("tests").array(run.tests,
                          [&](const Test& test) { json.value(test_json(test, run.profile.functions)); });
  json.end_object();
  json.finish();
}

}  // namespace xraykit
