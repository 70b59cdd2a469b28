#include "cli/commands.h"

namespace xraykit {

// Each is defined in the file of its name under commands/.
Command account_command();
Command convert_command();
Command build_trace_command();
Command filter_functions_command();
Command stack_command();
Command extract_command();
Command graph_command();
Command graph_diff_command();
Command fdr_dump_command();
Command report_command();
Command explain_command();
Command diff_command();
Command keep_command();
Command affected_command();
Command merge_command();
Command cc_command();
Command run_command();
Command after_ctest_command();
Command adjust_command();
Command before_ctest_command();
Command meson_await_command();
Command meson_report_command();
Command describe_command();
Command plan_command();

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      // Building and running.
      cc_command(),
      run_command(),

      // Reports.
      report_command(),
      explain_command(),
      diff_command(),
      keep_command(),
      affected_command(),
      merge_command(),

      // Traces.
      account_command(),
      stack_command(),
      convert_command(),
      graph_command(),
      graph_diff_command(),
      extract_command(),
      fdr_dump_command(),

      // The compiler's time.
      build_trace_command(),

      // Run by our own hooks.
      filter_functions_command(),
      adjust_command(),
      before_ctest_command(),
      meson_await_command(),
      after_ctest_command(),
      meson_report_command(),
      describe_command(),
      plan_command(),
  };
  return commands;
}

}  // namespace xraykit
