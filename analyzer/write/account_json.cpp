#include "write/account_json.h"

#include "formats/report.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

void write_row(const Profile& profile, const FunctionAccount& row, Output& out) {
  const Function& function = profile.functions[row.function];
  const auto write_time = [&](std::string_view key, uint64_t ticks) {
    write_member(out, key, to_nanoseconds(ticks, profile.ticks_per_second));
  };
  write_member(out, R"({"name":)", function.name);
  write_member(out, R"(,"file":)", function.file);
  write_member(out, R"(,"line":)", function.line);
  write_member(out, R"(,"count":)", row.count);
  write_member(out, R"(,"timed":)", row.timed);
  write_time(R"(,"total_ns":)", row.total);
  write_time(R"(,"self_ns":)", row.self);
  write_time(R"(,"net_self_ns":)", row.net_self);
  write_time(R"(,"net_total_ns":)", row.net_total);
  if (profile.measures_cpu) {
    write_time(R"(,"cpu_ns":)", row.cpu);
    write_time(R"(,"wait_ns":)", row.wait);
  }
  write_time(R"(,"min_ns":)", row.min);
  write_time(R"(,"p50_ns":)", row.p50);
  write_time(R"(,"p90_ns":)", row.p90);
  write_time(R"(,"p99_ns":)", row.p99);
  write_time(R"(,"max_ns":)", row.max);
  if (row.sampled()) out.write(R"(,"sampled":true)");
  if (row.estimated) out.write(R"(,"estimated":true)");
  if (row.unfinished != 0) write_member(out, R"(,"unfinished":)", row.unfinished);
  if (function.kind != Function::Kind::kCode) write_member(out, R"(,"kind":)", kind_name(function.kind));
  out.write("}");
}

// Leaves the object open.
void write_members(const Profile& profile, std::span<const FunctionAccount> rows, Output& out) {
  out.print("{{\"version\":{},\"counts_are_lower_bounds\":{},\n\"notes\":{},\n\"functions\":",
            formats::report::kVersion, profile.notes.counts_are_lower_bounds(), notes_json(profile.notes));
  write_array(out, rows, [&](const FunctionAccount& row) { write_row(profile, row, out); });
}

}  // namespace

void write_account_json(const Profile& profile, std::span<const FunctionAccount> rows, Output& out) {
  write_members(profile, rows, out);
  out.write("}\n");
}

void write_summary_json(const Run& run, std::span<const FunctionAccount> rows, Output& out) {
  write_members(run.profile, rows, out);
  out.print(",\n\"run_notes\":{}", notes_json(run.notes));
  out.print(",\n\"modules\":{}", modules_json(run.profile.modules));
  if (run.build) out.print(",\n\"build\":{}", build_json(*run.build));
  out.write(",\n\"tests\":");
  write_array(out, run.tests, [&](const Test& test) { out.write(test_json(test, run.profile.functions)); });
  out.write("}\n");
}

}  // namespace xraykit
