#include "read/xray/fdr_dump.h"

#include "cli/trace_options.h"

namespace xraykit {
namespace {

int fdr_dump_main(const Arguments& arguments) {
  const LogBytes log(arguments.operands[0]);
  if (!is_binary_log(log.bytes()) || read_log_header(log).type != formats::xray::kFdrLog)
    throw Error("'{}' is not an FDR log; 'xraykit convert -f yaml' lists the records of other traces",
                log.name());
  Output out("-");
  Notes notes;
  try {
    (arguments.flag("verify") ? write_verified_fdr_blocks : write_fdr_records)(
        {log, arguments.flag("keep-going")}, out, notes);
  } catch (const Error&) {
    out.commit();  // The records before the damage are the clue to it.
    throw;
  }
  out.commit();
  print_notes(notes);
  return 0;
}

}  // namespace

Command fdr_dump_command() {
  return {
      .name = "fdr-dump",
      .summary = "List the records of an FDR log",
      .operands = "LOG",
      .least_operands = 1,
      .most_operands = 1,
      .options =
          {{"verify", {}, "", "Check the order of each block's records, and group the blocks by thread."},
           keep_going_option()},
      .examples = {"xraykit fdr-dump --verify xray-log.prog.a1B2c3"},
      .run = fdr_dump_main,
  };
}

}  // namespace xraykit
