#include "write/account_table.h"

#include <algorithm>
#include <compare>

#include "support/text.h"

namespace xraykit {
namespace {

// The id in the XRay log; other inputs number their functions from 1.
int64_t shown_id(const FunctionTable& functions, FunctionId id) {
  return functions[id].xray_id != 0 || functions[id].name == "#0" ? functions[id].xray_id : int64_t{id} + 1;
}

std::strong_ordering compare(const FunctionAccount& a, const FunctionAccount& b,
                             const FunctionTable& functions, AccountOrder::Key key) {
  using enum AccountOrder::Key;
  switch (key) {
    case kFuncId:
      break;
    case kCount:
      return a.count <=> b.count;
    case kMin:
      return a.min <=> b.min;
    case kMedian:
      return a.p50 <=> b.p50;
    case kP90:
      return a.p90 <=> b.p90;
    case kP99:
      return a.p99 <=> b.p99;
    case kMax:
      return a.max <=> b.max;
    case kSum:
      return a.total <=> b.total;
    case kName:
      return functions[a.function].name <=> functions[b.function].name;
    case kSelf:
      return a.self <=> b.self;
    case kNetSelf:
      return a.net_self <=> b.net_self;
  }
  return shown_id(functions, a.function) <=> shown_id(functions, b.function);
}

std::string location(const Function& function, const FunctionAccount& row) {
  const std::string_view mark = row.sampled() && row.timed != 0 ? "[sampled] " : "";
  if (function.kind != Function::Kind::kCode || function.name.starts_with('#'))
    return fmt::format("{}(unknown)", mark);
  if (function.file.empty()) return fmt::format("{}<invalid>:0:0", mark);
  return fmt::format("{}{}:{}:{}", mark, std::string_view(function.file).substr(function.file.rfind('/') + 1),
                     function.line, function.column);
}

std::array<double, 6> seconds(const FunctionAccount& row, uint64_t rate) {
  return {to_seconds(row.min, rate), to_seconds(row.p50, rate), to_seconds(row.p90, rate),
          to_seconds(row.p99, rate), to_seconds(row.max, rate), to_seconds(row.total, rate)};
}

}  // namespace

void order_rows(std::vector<FunctionAccount>& rows, const FunctionTable& functions,
                const AccountOrder& order) {
  std::ranges::stable_sort(rows, [&](const FunctionAccount& a, const FunctionAccount& b) {
    const std::strong_ordering result = compare(a, b, functions, order.key);
    if (std::is_eq(result)) return std::is_lt(compare(a, b, functions, AccountOrder::Key::kFuncId));
    return std::is_gt(result) == order.descending;
  });
  if (rows.size() > order.top) rows.resize(order.top);
}

void write_account_text(const Profile& profile, std::span<const FunctionAccount> rows, size_t functions,
                        Output& out, NameStyle names, AccountOrder::Key order) {
  using enum AccountOrder::Key;
  out.print("Functions with latencies: {}\n", functions);
  out.print(
      "   funcid      count [      min,       med,       90p,       99p,       max]       sum{}  function    "
      "\n",
      order == kSelf      ? "      self"
      : order == kNetSelf ? "  net self"
                          : "");
  for (const FunctionAccount& row : rows) {
    const Function& function = profile.functions[row.function];
    const auto [min, p50, p90, p99, max, sum] = seconds(row, profile.ticks_per_second);
    const double self = to_seconds(order == kSelf ? row.self : row.net_self, profile.ticks_per_second);
    out.print("{:9} {:10} [{:9.6f}, {:9.6f}, {:9.6f}, {:9.6f}, {:9.6f}] {:9.6f}{}  {}: {}\n",
              shown_id(profile.functions, row.function), row.count, min, p50, p90, p99, max, sum,
              order >= kSelf ? fmt::format(" {:9.6f}", self) : "", printable(location(function, row)),
              printed_name(function, names));
  }
}

void write_account_csv(const Profile& profile, std::span<const FunctionAccount> rows, Output& out) {
  out.write("funcid,count,min,median,90%ile,99%ile,max,sum,debug,function\n");
  for (const FunctionAccount& row : rows) {
    const Function& function = profile.functions[row.function];
    const auto [min, p50, p90, p99, max, sum] = seconds(row, profile.ticks_per_second);
    out.print("{},{},{:e},{:e},{:e},{:e},{:e},{:e},{},{}\n", shown_id(profile.functions, row.function),
              row.count, min, p50, p90, p99, max, sum, csv_field(location(function, row)),
              csv_field(function.name));
  }
}

}  // namespace xraykit
