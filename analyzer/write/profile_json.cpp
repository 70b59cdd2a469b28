#include "write/profile_json.h"

#include <algorithm>
#include <numeric>

#include "formats/histogram.h"
#include "formats/report.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

// Other readers of JSON keep 53 bits, so "no call was timed" is not written as the largest integer.
uint64_t stored_min(const CallStats& stats) { return std::min(stats.min, stats.max + 1); }

void write_function(const Profile& profile, FunctionId id, Output& out) {
  const Function& function = profile.functions[id];
  write_member(out, R"({"symbol":)", function.symbol);
  if (function.name != function.symbol) write_member(out, R"(,"name":)", function.name);
  if (!function.file.empty()) write_member(out, R"(,"file":)", function.file);
  if (function.line != 0) write_member(out, R"(,"line":)", function.line);
  if (function.column != 0) write_member(out, R"(,"column":)", function.column);
  if (function.xray_id > 0) write_member(out, R"(,"xray_id":)", static_cast<uint64_t>(function.xray_id));
  if (function.local) out.write(R"(,"local":true)");
  if (function.kind != Function::Kind::kCode) write_member(out, R"(,"kind":)", kind_name(function.kind));
  if (id < profile.latencies.size()) {
    const auto write_bin = [&](const Histogram::Bin& bin) {
      write_numbers(out, {formats::bucket_midpoint(bin.bucket), bin.calls});
    };
    out.write(R"(,"latency":)");
    write_array(out, profile.latencies[id].bins(), write_bin, ",");
  }
  out.write("}");
}

// Clang 14 cannot compile libstdc++'s std::views::iota.
std::vector<uint32_t> ids_between(uint32_t first, size_t end) {
  std::vector<uint32_t> ids(end - first);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

void write_calls(const Thread& thread, Output& out) {
  out.write(",\n\"nodes\":");
  write_array(out, ids_between(1, thread.tree.size()), [&](NodeId id) {
    const auto& [parent, function, stats] = thread.tree[id];
    write_numbers(out,
                  {parent, function, stats.count, stats.timed, stats.unfinished, stats.total, stats.overhead,
                   stored_min(stats), stats.max, stats.off_cpu, stats.wait, stats.guessed});
  });
  out.write(",\n\"folded\":");
  write_array(out, thread.folded, [&](const FoldedCalls& calls) {
    const CallStats& stats = calls.stats;
    write_numbers(out, {calls.caller, calls.callee, stats.count, stats.timed, stats.unfinished, stats.total,
                        stats.overhead, stored_min(stats), stats.max, calls.self, calls.outermost_total,
                        stats.off_cpu, stats.wait, stats.guessed});
  });
}

void write_thread(const Thread& thread, Output& out) {
  const auto write_span = [&](const Span& span) {
    write_numbers(out, {span.start, span.duration, span.function, span.depth});
  };
  write_member(out, R"({"process":)", thread.process);
  write_member(out, R"(,"tid":)", thread.tid);
  write_member(out, R"(,"name":)", thread.name);
  write_calls(thread, out);
  out.write(",\n\"timeline\":");
  write_array(out, thread.timeline, write_span);
  out.write(",\n\"open_stack\":");
  write_array(out, thread.open_stack, write_span);
  out.write(",\n\"marks\":");
  write_array(out, thread.marks, [&](const Mark& mark) {
    write_member(out, R"({"time_ns":)", mark.time);
    write_member(out, R"(,"name":)", mark.name);
    out.write("}");
  });
  out.write("}");
}

}  // namespace

void write_profile_json(const Test& test, const Profile& profile, Output& out) {
  out.print(
      "{{\"format\":\"{}\",\"version\":{},\n\"test\":{},\n\"notes\":{},\n\"processes\":{},\n\"functions\":",
      formats::report::kProfileFormat, formats::report::kVersion, verdict_json(test),
      notes_json(profile.notes), processes_json(profile.processes));
  write_array(out, ids_between(0, profile.functions.size()),
              [&](FunctionId id) { write_function(profile, id, out); });
  out.print(",\n\"modules\":{}", modules_json(profile.modules));
  if (profile.measures_cpu) {
    out.write(",\n\"holdups\":");
    write_array(out, profile.holdups, [&](const Holdup& holdup) {
      write_member(out, R"({"function":)", holdup.function);
      write_member(out, R"(,"kind":)", wait_name(holdup.kind));
      write_member(out, R"(,"wait_ns":)", holdup.duration);
      out.write("}");
    });
  }
  out.write(",\n\"threads\":");
  write_array(out, profile.threads, [&](const Thread& thread) { write_thread(thread, out); });
  out.write("}\n");
}

}  // namespace xraykit
