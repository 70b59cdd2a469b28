#include "affected/selection.h"

#include <algorithm>
#include <mutex>

#include "analysis/library_folding.h"
#include "names/name_glob.h"
#include "support/parallel.h"

namespace xraykit {
namespace {

// A call that began earlier runs on with a count of zero, as a worker's loop does in a later case. But
// outside a binary's cases, such a node only leads to where some calls were placed by estimate.
std::vector<bool> functions_run(const std::vector<Test>& tests, size_t index, const Profile& profile) {
  const bool is_split = has_cases(tests, index);
  std::vector<bool> run(profile.functions.size());
  for (const Thread& thread : profile.threads) {
    for (NodeId id = 1; id < thread.tree.size(); ++id)
      if (!is_split || thread.tree[id].stats.count != 0) run[thread.tree[id].function] = true;
    for (const PathlessCalls& calls : thread.pathless) run[calls.callee] = true;
  }
  return run;
}

std::string why_it_always_runs(const Test& test, const Profile& profile) {
  if (test.status == TestStatus::kFailed) return "failed";
  if (test.status == TestStatus::kSkipped) return "was skipped";
  if (test.status == TestStatus::kUnknown && test.main_process_died()) return "stopped abruptly";
  if (profile.threads.empty()) return "left no trace";
  constexpr std::string_view kGaps[] = {"paused", "missing_module", "build_id_mismatch", "stripped_module",
                                        "rounds_uncertain"};
  const bool has_gap = std::ranges::any_of(profile.notes.all(), [&](const Note& note) {
    return note.lower_bound || std::ranges::contains(kGaps, note.key);
  });
  const bool is_partial = std::ranges::any_of(profile.processes, [](const Process& process) {
    return process.instrumentation.contains("clude=") || process.ending == Process::Ending::kRunning;
  });
  return has_gap || is_partial || profile.modules.all().empty() ? "was not recorded in full" : "";
}

// The compiler has every use of a thread_local call one of these, which initialises it the first time.
bool is_of_thread_local(const Function& function) {
  return function.symbol.starts_with("_ZTH") || function.symbol.starts_with("_ZTW") ||
         function.symbol == "__tls_init";
}

class Selector {
 public:
  Selector(const ReportFolder& report, const SourceMap& map, const Impact& impact)
      : report_(report), impact_(impact), keepers_(impact.run_code_once) {
    for (const auto& [file, lines] : map.definitions)
      for (const auto& [line, definition] : lines)
        if (definition.has_static_variable) keepers_.insert_range(definition.hosts);
  }

  Selection select() && {
    const std::vector<Test>& tests = report_.index().tests;
    std::vector<std::string> reasons(tests.size(), impact_.on_everything);
    if (impact_.on_everything.empty())
      parallel_for(tests.size(), [&](size_t index, unsigned) { reasons[index] = judge(index); });
    if (!shared_.empty())
      parallel_for(tests.size(), [&](size_t index, unsigned) {
        if (reasons[index].empty() && shared_.contains(tests[index].case_of))
          reasons[index] = judge_sharer(index);
      });
    for (size_t index = 0; index < tests.size(); ++index)
      if (!reasons[index].empty()) selection_.emplace(tests[index].name, reasons[index]);
    add_cases(reasons);
    while (add_linked(&Test::needs, &Test::provides, "needs")) continue;
    while (add_linked(&Test::provides, &Test::needs, "is needed by")) continue;
    return std::move(selection_);
  }

 private:
  std::string judge(size_t index) {
    const Test& test = report_.index().tests[index];
    const Profile profile = report_.read_test(index).profile;
    for (const auto& [module, build] : profile.modules.all())
      if (const auto found = impact_.on_modules.find(module); found != impact_.on_modules.end())
        return found->second;
    std::string reason;
    std::vector<bool> is_changed = functions_run(report_.index().tests, index, profile);
    for (FunctionId id = 0; id < is_changed.size(); ++id) {
      const auto found = is_changed[id] ? impact_.on_functions.find(profile.functions[id].symbol)
                                        : impact_.on_functions.end();
      is_changed[id] = found != impact_.on_functions.end() && loads_home_of(profile, found->first);
      if (is_changed[id] && reason.empty()) reason = found->second;
    }
    if (!reason.empty() && !test.case_of.empty()) note_keepers(test, profile, is_changed);
    return reason.empty() ? why_it_always_runs(test, profile) : reason;
  }

  bool loads_home_of(const Profile& profile, const std::string& symbol) const {
    const auto homes = impact_.homes.find(symbol);
    return homes == impact_.homes.end() || std::ranges::any_of(homes->second, [&](const std::string& module) {
             return profile.modules.all().contains(module);
           });
  }

  // The cases of a binary share its memory. What one of them has worked out under a function with a static
  // variable, or under call_once, the others get from that function without calling the code again.
  void note_keepers(const Test& test, const Profile& profile, const std::vector<bool>& is_changed) {
    const std::lock_guard lock(mutex_);
    for (const Thread& thread : profile.threads) {
      std::vector<bool> leads_to_change(thread.tree.size()), runs_once(thread.tree.size());
      for (NodeId id = thread.tree.size(); id-- > 1;) {
        const auto& [parent, function, stats] = thread.tree[id];
        const Function& own = profile.functions[function];
        if (!leads_to_change[id] && !is_changed[function]) continue;
        leads_to_change[parent] = true;
        if (is_of_thread_local(own))
          shared_[test.case_of].insert(own.symbol);
        else if (is_library(own))
          runs_once[parent] = runs_once[parent] || runs_once[id] || own.name.contains("_once");
        else if (runs_once[id] || keepers_.contains(own.symbol))
          shared_[test.case_of].insert(own.symbol);
      }
    }
  }

  std::string judge_sharer(size_t index) const {
    const Profile profile = report_.read_test(index).profile;
    const std::set<std::string>& keepers = shared_.at(report_.index().tests[index].case_of);
    for (FunctionId id = 0; id < profile.functions.size(); ++id)
      if (keepers.contains(profile.functions[id].symbol))
        return fmt::format("reaches {}, which may keep a result of the changed code",
                           profile.functions[id].name);
    return "";
  }

  // What ran outside the cases, as an initialiser or a suite's set-up, ran for them all.
  void add_cases(const std::vector<std::string>& reasons) {
    const std::vector<Test>& tests = report_.index().tests;
    for (size_t binary = 0, index = 0; index < tests.size(); ++index) {
      if (tests[index].case_of.empty()) binary = index;
      if (binary == index) continue;
      if (!reasons[binary].empty() && reasons[binary] != "failed")
        selection_.emplace(tests[index].name, "is in a binary that " + reasons[binary]);
      if (!reasons[index].empty()) selection_.emplace(tests[binary].name, "has cases that are selected");
    }
  }

  // Adds each test whose `own` names are among the `theirs` of a selected one. Returns whether there was one.
  bool add_linked(std::vector<std::string> Test::* own, std::vector<std::string> Test::* theirs,
                  std::string_view relation) {
    const auto names = [](const Test& test, std::vector<std::string> Test::* which) {
      return which == &Test::provides ? test.provides + Words{test.name} : test.needs;
    };
    std::map<std::string, std::string> offered;
    for (const Test& test : report_.index().tests)
      if (selection_.contains(test.name))
        for (const std::string& name : names(test, theirs)) offered.emplace(name, test.name);
    std::set<std::string> added;
    for (const Test& test : report_.index().tests) {
      if (added.contains(test.case_of)) selection_.emplace(test.name, selection_.at(test.case_of));
      for (const std::string& name : names(test, own))
        if (offered.contains(name) &&
            selection_.emplace(test.name, fmt::format("{} {}", relation, offered.at(name))).second)
          added.insert(test.name);
    }
    return !added.empty();
  }

  const ReportFolder& report_;
  const Impact& impact_;
  std::set<std::string> keepers_;  // Functions with a static variable, or that run code once.
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>>
      shared_;  // By binary: the keepers that changed code ran under.
  Selection selection_;
};

}  // namespace

Selection select_affected(const ReportFolder& report, const SourceMap& map, const Impact& impact) {
  return Selector(report, map, impact).select();
}

Selection select_reaching(const ReportFolder& report, const SourceMap& map, const Words& globs) {
  const auto matches = [&](const auto& subject) {
    return std::ranges::any_of(globs, [&](const std::string& glob) { return matches_glob(glob, subject); });
  };
  std::map<std::string, std::string> inlined;  // By the symbol that it is inlined into.
  for (const auto& [file, lines] : map.definitions)
    for (const auto& [line, definition] : lines)
      if (definition.is_inlined && !definition.name.empty() && matches(definition.name))
        for (const std::string& host : definition.hosts) inlined.emplace(host, definition.name);

  Selection selection;
  std::map<FunctionRef, bool> known;
  parallel_in_order(report.index().tests.size(), [&](size_t index) -> std::function<void()> {
    return [&, index, profile = report.read_test(index).profile] {
      const Test& test = report.index().tests[index];
      const std::vector<bool> run = functions_run(report.index().tests, index, profile);
      for (FunctionId id = 0; id < run.size() && !selection.contains(test.name); ++id) {
        const Function& function = profile.functions[id];
        const auto [entry, added] = known.try_emplace(profile.functions.ref(id));
        if (added) entry->second = function.kind != Function::Kind::kTestCase && matches(function);
        if (run[id] && (entry->second || inlined.contains(function.symbol)))
          selection.emplace(test.name, "reaches " + (entry->second ? function.name
                                                                   : inlined.at(function.symbol) +
                                                                         ", inlined into " + function.name));
      }
      if (selection.contains(test.name) && !test.case_of.empty())
        selection.emplace(test.case_of, "has cases that are selected");
    };
  });
  return selection;
}

}  // namespace xraykit
