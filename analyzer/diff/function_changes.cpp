#include "diff/function_changes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "analysis/library_folding.h"
#include "analysis/start_up.h"

namespace xraykit {
namespace {

constexpr FunctionId kNobody = UINT32_MAX;

// Pairs the old functions that are still unmatched with new ones, wherever `key_of` singles one out.
template <typename KeyOf>
void match_leftovers(MatchedFunctions& matched, const FunctionTable& before, KeyOf key_of) {
  std::vector<bool> taken(matched.new_ids.size());
  for (const FunctionId id : matched.old_ids)
    if (id != kNobody) taken[id] = true;
  std::unordered_map<std::string, FunctionId> candidates;
  for (FunctionId id = 0; id < taken.size(); ++id) {
    if (taken[id]) continue;
    const auto [entry, added] = candidates.try_emplace(key_of(*matched.functions[id]), id);
    if (!added) entry->second = kNobody;
  }
  for (FunctionId id = 0; id < before.size(); ++id) {
    if (matched.old_ids[id] != kNobody) continue;
    if (const auto entry = candidates.find(key_of(before[id])); entry != candidates.end())
      matched.old_ids[id] = std::exchange(entry->second, kNobody);
  }
}

// Registering and finding tests costs every test of a binary more calls for each one that is added to it,
// so what the framework and the initializers that feed it do is no change to a test.
std::vector<Origin> origins_for_diff(const FunctionTable& functions) {
  std::vector<Origin> origins = origins_of(functions);
  for (FunctionId id = 0; id < functions.size(); ++id)
    if (functions[id].kind == Function::Kind::kTestCase || is_static_initializer(functions[id]) ||
        functions[id].symbol == test_framework_function()->symbol)
      origins[id] = Origin::kTestFramework;
  return origins;
}

// Some calls of one function, and whom they are charged to.
struct Charge {
  FunctionId owner = kNobody;
  FunctionId caller = kNobody;
  FunctionId standard = kNobody;  // The function itself, if it is the standard library's.
  bool folded = false;
  uint64_t calls = 0;
  uint64_t time = 0, cpu = 0, tracer = 0;
  bool is_sampled = false;
};

// The standard library's calls go to their caller, with their number, which fold_library() would lose. The
// framework's, and those that it makes to the standard library, go to nobody.
template <typename Visit>
void for_each_charge(const Profile& profile, std::span<const FunctionId> ids, bool unfold, Visit visit) {
  const std::vector<Origin> origins =
      unfold ? std::vector(ids.size(), Origin::kProject) : origins_for_diff(profile.functions);
  std::vector<bool> standard, library;
  for (const Origin origin : origins) {
    standard.push_back(origin == Origin::kStandardLibrary);
    library.push_back(origin != Origin::kProject);
  }
  const auto charge = [&](FunctionId owner, FunctionId caller, FunctionId callee, bool folded,
                          const CallStats& stats, uint64_t self) {
    if (origins[owner] == Origin::kTestFramework) return;
    visit(Charge{ids[owner], caller, standard[callee] ? ids[callee] : kNobody, folded, stats.count,
                 stats.net(self), stats.cpu(self), self - stats.net(self), stats.timed < stats.count});
  };
  for (const Thread& thread : profile.threads) {
    const CallTree& tree = thread.tree;
    const std::vector<uint64_t> self = tree.self_times();
    const std::vector<NodeId> owners = find_owners(tree, standard), callers = find_owners(tree, library);
    for (NodeId id = 1; id < tree.size(); ++id) {
      const CallTree::Node& node = tree[id];
      if (profile.functions[node.function].kind == Function::Kind::kPathless) continue;
      const FunctionId caller = tree[callers[node.parent]].function;
      const bool has_caller = node.parent != CallTree::kRoot && origins[caller] != Origin::kTestFramework;
      charge(tree[owners[id]].function, has_caller ? ids[caller] : kNobody, node.function, owners[id] != id,
             node.stats, self[id]);
    }
    for (const PathlessCalls& calls : thread.pathless)
      charge(standard[calls.callee] ? calls.caller : calls.callee, ids[calls.caller], calls.callee,
             standard[calls.callee], calls.stats, calls.self);
  }
}

// Each function's own count is exact, whoever called it.
struct ExactCounts {
  explicit ExactCounts(size_t functions) : standard(functions), framework(functions) {}

  void add(const Profile& profile, std::span<const FunctionId> ids, uint64_t Figure::* side) {
    const std::vector<Origin> origins = origins_for_diff(profile.functions);
    const auto add_calls = [&](FunctionId function, const CallStats& stats) {
      if (origins[function] == Origin::kProject) return;
      const bool is_standard = origins[function] == Origin::kStandardLibrary;
      Figure& calls = is_standard ? standard[ids[function]] : framework[ids[function]];
      calls.*side += stats.count;
      callers_are_guessed |= is_standard && stats.guessed != 0;
    };
    for (const Thread& thread : profile.threads) {
      for (NodeId id = 1; id < thread.tree.size(); ++id)
        add_calls(thread.tree[id].function, thread.tree[id].stats);
      for (const PathlessCalls& calls : thread.pathless) add_calls(calls.callee, calls.stats);
    }
  }

  std::vector<Figure> standard, framework;  // By function.
  bool callers_are_guessed = false;
};

// Where it is not known who made each of the standard library's calls, they are compared as a whole. That
// takes in those that the framework made, so it is done only if the framework did the same in both runs.
void add_standard_library(std::vector<FunctionChange>& changes, const ExactCounts& exact,
                          const std::vector<Figure>& guesses) {
  if (std::ranges::any_of(exact.framework, [](const Figure& calls) { return calls.before != calls.after; }))
    return;
  FunctionChange whole = {.function = standard_library()};
  whole.calls = std::reduce(exact.standard.begin(), exact.standard.end(), Figure());
  const auto likeliest = std::ranges::max_element(guesses, {}, &Figure::growth);
  if (whole.calls.real_growth() > 0 && likeliest->growth() > 0)
    whole.source = changes[static_cast<size_t>(likeliest - guesses.begin())].function;
  changes.push_back(whole);
}

using CallsByCalleeAndCaller = std::map<std::pair<FunctionId, FunctionId>, Figure>;

// Follows the extra calls up through the callers that merely pass them on, to the one that loops.
void find_sources(std::vector<FunctionChange>& changes, const CallsByCalleeAndCaller& edges) {
  constexpr double kMostCallsWithoutALoop = 16;
  constexpr int kMostSteps = 32;  // Callers may form a cycle.
  std::vector<FunctionId> main_callers(changes.size(), kNobody);
  const auto growth = [&](FunctionId id) { return changes[id].calls.growth(); };
  for (const auto& [edge, calls] : edges)
    if (edge.first != edge.second && growth(edge.first) > 0 && calls.growth() > growth(edge.first) / 2)
      main_callers[edge.first] = edge.second;
  for (FunctionId id = 0; id < changes.size(); ++id) {
    FunctionId source = id;
    for (int step = 0; step < kMostSteps && main_callers[source] != kNobody; ++step) {
      const FunctionId callee = std::exchange(source, main_callers[source]);
      if (growth(source) * kMostCallsWithoutALoop < growth(callee)) break;
    }
    if (source != id && changes[id].calls.real_growth() > 0) changes[id].source = changes[source].function;
  }
}

}  // namespace

const FunctionRef& standard_library() {
  static const FunctionRef function = named_function("(standard library)", Function::Kind::kSpan);
  return function;
}

MatchedFunctions match_functions(const FunctionTable& before, const FunctionTable& after) {
  MatchedFunctions matched;
  for (FunctionId id = 0; id < after.size(); ++id) matched.functions.push_back(after.ref(id));
  matched.new_ids.resize(after.size());
  std::iota(matched.new_ids.begin(), matched.new_ids.end(), 0);
  for (FunctionId id = 0; id < before.size(); ++id)
    matched.old_ids.push_back(after.find(before[id]).value_or(kNobody));
  match_leftovers(matched, before, [](const Function& function) {
    return function.symbol + '\0' + function.file.substr(function.file.rfind('/') + 1);
  });
  match_leftovers(matched, before, [](const Function& function) { return function.name; });

  for (FunctionId id = 0; id < before.size(); ++id) {
    if (matched.old_ids[id] != kNobody) continue;
    matched.old_ids[id] = static_cast<FunctionId>(matched.functions.size());
    matched.functions.push_back(before.ref(id));
  }
  return matched;
}

std::vector<FunctionChange> compare_functions(const Profile& before, const Profile& after, bool unfold) {
  const MatchedFunctions matched = match_functions(before.functions, after.functions);
  std::vector<FunctionChange> changes;
  for (const FunctionRef& function : matched.functions) changes.push_back({.function = function});

  ExactCounts exact(changes.size());
  if (!unfold) {
    exact.add(before, matched.old_ids, &Figure::before);
    exact.add(after, matched.new_ids, &Figure::after);
  }
  std::vector<Figure> guesses(changes.size());
  CallsByCalleeAndCaller edges;
  const auto add_side = [&](const Profile& profile, std::span<const FunctionId> ids,
                            uint64_t Figure::* side) {
    for_each_charge(profile, ids, unfold, [&](const Charge& charge) {
      FunctionChange& change = changes[charge.owner];
      change.time.*side += charge.time;
      change.cpu.*side += charge.cpu;
      if (side == &Figure::after) change.tracer += charge.tracer;
      change.cpu_is_sampled |= charge.is_sampled;
      if (charge.caller != kNobody) changes[charge.caller].cpu_is_sampled |= charge.is_sampled;
      if (exact.callers_are_guessed && charge.standard != kNobody) {
        if (exact.standard[charge.standard].growth() > 0) guesses[charge.owner].*side += charge.calls;
        return;
      }
      Figure& calls = charge.folded ? change.library_calls : change.calls;
      calls.*side += charge.calls;
      if (!charge.folded && charge.caller != kNobody)
        edges[{charge.owner, charge.caller}].*side += charge.calls;
    });
  };
  add_side(before, matched.old_ids, &Figure::before);
  add_side(after, matched.new_ids, &Figure::after);

  find_sources(changes, edges);
  if (exact.callers_are_guessed) add_standard_library(changes, exact, guesses);
  std::erase_if(changes, [](const FunctionChange& change) {
    const Figure anything = change.all_calls() + change.time;
    return anything.before == 0 && anything.after == 0;
  });
  changes.shrink_to_fit();  // Most rows have gone, and a comparison keeps these for every test.
  return changes;
}

}  // namespace xraykit
