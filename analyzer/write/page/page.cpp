#include "write/page/page.h"

#include "analysis/library_folding.h"
#include "formats/report.h"
#include "support/output.h"
#include "write/page/payload.h"
#include "write/page/run_data.h"
#include "write/page/scope_data.h"

namespace xraykit {

extern const std::string_view kPageShell;  // web/, joined by embed.cmake.

namespace {

// Tests' data goes into the page itself up to this size, and up to twice that for tests that went wrong.
constexpr size_t kEmbeddedBytes = size_t{3} << 20;

}  // namespace

Page::Part Page::prepare(const Test& test, Profile profile, std::span<const FunctionAccount> rows,
                         std::span<const FunctionId> run_functions) {
  if (!test.has_trace()) return {};
  ScopeWriter scope({profile, rows, run_functions});
  profile.latencies.clear();
  fold_library(profile);
  Part part = {std::move(profile), rows};
  part.folded_rows = account_functions(part.folded);
  part.script = delivery_script(test.directory,
                                std::move(scope).finish({part.folded, part.folded_rows, run_functions}));
  return part;
}

void Page::add_test(const Test& test, const Part& part, std::span<const FunctionId> run_functions) {
  if (!test.has_trace()) return;
  folded_sum_.add(part.folded);
  templates_.learn(part.folded.functions, run_functions);
  reach_.add(test.directory, part.rows, run_functions, templates_);
  folded_reach_.add(test.directory, part.folded_rows, run_functions, templates_);
  if (embed_if_room(test, part.script)) return;
  Output out(report_ / test.directory / formats::report::kPageScript, Output::Placement::kDirect);
  out.write(part.script);
  out.commit();
}

Profile Page::finish(const Run& run, const JsonText& explanations) && {
  Profile folded = std::move(folded_sum_).finish();
  FunctionTable functions = run.profile.functions;
  const std::vector<FunctionId> own_ids = functions.intern_all(run.profile.functions);
  const std::vector<FunctionId> folded_ids = functions.intern_all(folded.functions);
  const JsonText scope = ScopeWriter({run.profile, account_functions(run.profile), own_ids})
                             .finish({folded, account_functions(folded), folded_ids});
  const JsonText reach =
      json_object("whole", reach_.json(run.tests), "folded", folded_reach_.json(run.tests));
  write_directly(report_ / formats::report::kFolderProbe, [](Output& probe) {
    probe.write("// index.html loads this to see whether its folder is beside it.\n");
  });

  Output out(report_ / formats::report::kPage, Output::Placement::kDirect);
  out.write(kPageShell);
  out.print("<script>{}</script>\n", delivery_script("run", run_json(run, functions, reach)));
  out.print("<script>{}</script>\n", delivery_script("failures", explanations));
  out.print("<script>{}</script>\n", delivery_script("sum", scope));
  out.print("<script>{}</script>\n", embedded_scripts_);
  out.commit();
  return folded;
}

bool Page::embed_if_room(const Test& test, std::string_view script) {
  const bool went_wrong = test.status == TestStatus::kFailed || test.stopped_abruptly();
  if (embedded_scripts_.size() + script.size() > (went_wrong ? 2 : 1) * kEmbeddedBytes) return false;
  embedded_scripts_ += script;
  return true;
}

}  // namespace xraykit
