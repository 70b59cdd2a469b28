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

Page::Part Page::prepare(const Test& test, const Profile& profile,
                         std::span<const FunctionId> run_functions) {
  if (!test.has_trace()) return {};
  Part part = {.folded = {.functions = profile.functions,
                          .processes = profile.processes,
                          .threads = profile.threads,
                          .measures_cpu = profile.measures_cpu},
               .rows = account_functions(profile)};
  fold_library(part.folded, library_flags(profile.functions, run_functions));
  part.script = delivery_script(test.directory,
                                scope_json({profile, part.rows, run_functions},
                                           {part.folded, account_functions(part.folded), run_functions}));
  return part;
}

void Page::add_test(const Test& test, const Part& part, std::span<const FunctionId> run_functions) {
  if (!test.has_trace()) return;
  folded_sum_.add(part.folded);
  reach_.add(test.directory, part.rows, run_functions);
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
  const JsonText scope = scope_json({run.profile, account_functions(run.profile), own_ids},
                                    {folded, account_functions(folded), folded_ids});

  Output out(report_ / formats::report::kPage, Output::Placement::kDirect);
  out.write(kPageShell);
  out.print("<script>{}</script>\n", delivery_script("run", run_json(run, functions, reach_)));
  out.print("<script>{}</script>\n", delivery_script("failures", explanations));
  out.print("<script>{}</script>\n", delivery_script("sum", scope));
  out.print("<script>{}</script>\n", embedded_scripts_);
  out.commit();
  return folded;
}

std::vector<bool> Page::library_flags(const FunctionTable& functions,
                                      std::span<const FunctionId> run_functions) {
  const std::lock_guard lock(library_mutex_);
  std::vector<bool> flags(functions.size());
  for (FunctionId id = 0; id < flags.size(); ++id) {
    if (run_functions[id] >= library_.size()) library_.resize(run_functions[id] + 1);
    std::optional<bool>& known = library_[run_functions[id]];
    if (!known) known = is_library(functions[id]);
    flags[id] = *known;
  }
  return flags;
}

bool Page::embed_if_room(const Test& test, std::string_view script) {
  const bool went_wrong = test.status == TestStatus::kFailed || test.stopped_abruptly();
  if (embedded_scripts_.size() + script.size() > (went_wrong ? 2 : 1) * kEmbeddedBytes) return false;
  embedded_scripts_ += script;
  return true;
}

}  // namespace xraykit
