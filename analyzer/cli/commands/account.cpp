#include "model/account.h"

#include <algorithm>

#include "cli/trace_options.h"
#include "write/account_json.h"
#include "write/account_table.h"

namespace xraykit {
namespace {

AccountOrder order_of(const Arguments& arguments) {
  const auto& keys = AccountOrder::kKeyNames;
  const int64_t top = arguments.integer("top", 0);
  return {
      .key = static_cast<AccountOrder::Key>(std::ranges::find(keys, arguments.text("sort")) - keys.begin()),
      .descending = arguments.text("sortorder") == "dsc",
      .top = top > 0 ? static_cast<size_t>(top) : SIZE_MAX};
}

int run(const Arguments& arguments) {
  const AccountOrder order = order_of(arguments);
  const std::string format = arguments.text("format");
  TraceInputs inputs(arguments);
  Output out(output_path(arguments, inputs));
  Profile profile = inputs.load_profile();
  apply_view_options(arguments, profile);
  std::vector<FunctionAccount> rows = account_functions(profile);
  const size_t functions = rows.size();
  order_rows(rows, profile.functions, order);

  if (format == "json")
    write_account_json(profile, rows, out);
  else if (format == "csv")
    write_account_csv(profile, rows, out);
  else
    write_account_text(profile, rows, functions, out, name_style(arguments));
  out.commit();
  print_notes(profile.notes);
  if (functions == 0) print_no_calls_notice(inputs);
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
      .run = run,
  };
}

}  // namespace xraykit
