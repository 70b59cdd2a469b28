#include "analysis/account.h"

#include <tuple>

#include "cli/trace_options.h"
#include "support/error.h"
#include "write/account_json.h"
#include "write/account_table.h"

namespace xraykit {
namespace {

struct Table {
  Profile profile;
  std::vector<FunctionAccount> rows;
};

AccountOrder order_of(const Arguments& arguments) {
  const int64_t top = arguments.integer("top", 0);
  return {.key = chosen<AccountOrder::Key>(arguments, "sort", AccountOrder::kKeyNames),
          .descending = arguments.text("sortorder") == "dsc",
          .top = top > 0 ? static_cast<size_t>(top) : SIZE_MAX};
}

// llvm-xray's figures, from the events alone.
Table measure_logs(const Arguments& arguments, TraceInputs& inputs) {
  using enum CallDurations::Keep;
  CallDurations durations =
      inputs.measure(arguments.flag("recursive-calls-only") ? kRecursiveOnly : kByFunction);
  std::vector<FunctionAccount> rows = durations.account();
  return {std::move(durations.summary), std::move(rows)};
}

// A profile's percentiles come from histograms, where a log allows exact ones.
void make_percentiles_exact(Table& table, const Table& exact) {
  std::vector<const FunctionAccount*> by_function(table.profile.functions.size());
  for (const FunctionAccount& row : exact.rows)
    by_function.at(table.profile.functions.intern(exact.profile.functions.ref(row.function))) = &row;
  for (FunctionAccount& row : table.rows)
    if (const FunctionAccount* known = by_function[row.function])
      std::tie(row.p50, row.p90, row.p99) = std::tie(known->p50, known->p90, known->p99);
}

Table account_profile(const Arguments& arguments, TraceInputs& inputs) {
  if (arguments.flag("recursive-calls-only"))
    throw Error(
        "--recursive-calls-only needs basic, FDR or YAML logs, and llvm-xray's own formats, columns and "
        "names");
  const bool can_be_exact = inputs.are_event_logs() && !has_view_options(arguments);
  inputs.options.tally = {.latencies = !can_be_exact, .timeline = {}};
  Table table = {inputs.load_profile()};
  apply_view_options(arguments, table.profile);
  table.rows = account_functions(table.profile);
  if (can_be_exact) make_percentiles_exact(table, measure_logs(arguments, inputs));
  return table;
}

int account_main(const Arguments& arguments) {
  const AccountOrder order = order_of(arguments);
  const std::string format = arguments.text("format");
  TraceInputs inputs(arguments.operands, load_options(arguments));
  Output out(output_path(arguments, inputs));
  const bool needs_tree = !inputs.are_event_logs() || format == "json" ||
                          order.key >= AccountOrder::Key::kSelf || has_view_options(arguments);
  if (!needs_tree && order.key != AccountOrder::Key::kName) inputs.defer_names();
  auto [profile, rows] = needs_tree ? account_profile(arguments, inputs) : measure_logs(arguments, inputs);

  const size_t functions = rows.size();
  order_rows(rows, profile.functions, order);
  std::vector<FunctionId> shown;
  for (const FunctionAccount& row : rows) shown.push_back(row.function);
  inputs.name_deferred(profile, shown);

  if (format == "json")
    write_account_json(profile, rows, out);
  else if (format == "csv")
    write_account_csv(profile, rows, out);
  else
    write_account_text(profile, rows, functions, out, name_style(arguments), order.key);
  out.commit();
  print_notes(profile.notes);
  if (functions == 0)
    print_notice(arguments.flag("recursive-calls-only") ? "no function calls itself"
                                                        : inputs.no_calls_message());
  return 0;
}

}  // namespace

Command account_command() {
  return {
      .name = "account",
      .summary = "List each function's calls and latencies",
      .operands = "INPUT...",
      .least_operands = 1,
      .options = with_view_options({
          {"format", {"f"}, "FORMAT", "The layout.", {"text", "csv", "json"}},
          {"sort",
           {"s"},
           "COLUMN",
           "The column to sort by.",
           {AccountOrder::kKeyNames.begin(), AccountOrder::kKeyNames.end()}},
          {"sortorder", {"r"}, "ORDER", "Ascending or descending.", {"asc", "dsc"}},
          {"top", {"p"}, "N", "Only the first N rows, after sorting."},
          {"recursive-calls-only", {}, "", "Only the calls of an XRay log that are part of a recursion."},
          full_names_option(),
          instr_map_option(),
          output_option(),
          keep_going_option(),
          deduce_sibling_calls_option(),
      }),
      .examples =
          {"xraykit account build/xray-report --sort=net-self --sortorder=dsc --top=20 --fold-libraries",
           "xraykit account recordings/ --format=json",
           "xraykit account xray-log.prog.a1B2c3 --instr_map prog --top=3 --sort=sum --sortorder=dsc"},
      .run = account_main,
  };
}

}  // namespace xraykit
