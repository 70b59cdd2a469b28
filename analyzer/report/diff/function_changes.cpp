#include "report/diff/function_changes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "model/library_folding.h"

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

// Some calls of one function, and whom they are charged to.
struct Charge {
  FunctionId owner = kNobody;
  FunctionId caller = kNobody;
  bool folded = false;
  uint64_t calls = 0;
  uint64_t time = 0;
};

// Charges library calls as fold_library() does, but keeps their number, which a folded tree loses.
template <typename Visit>
void for_each_charge(const Profile& profile, std::span<const FunctionId> ids, const std::vector<bool>& folds,
                     Visit visit) {
  const auto charge = [&](FunctionId caller, FunctionId callee, const CallStats& stats, uint64_t self) {
    const bool folded = folds[callee] && caller != kNobody;
    const FunctionId owner = folded ? caller : callee;
    visit(Charge{owner, caller, folded, stats.count, self - std::min(self, stats.overhead)});
    return owner;
  };
  for (const Thread& thread : profile.threads) {
    const std::vector<uint64_t> self = thread.tree.self_times();
    std::vector<FunctionId> owners(self.size(), kNobody);
    for (NodeId id = 1; id < self.size(); ++id) {
      const CallTree::Node& node = thread.tree[id];
      if (profile.functions[node.function].kind != Function::Kind::kFolded)
        owners[id] = charge(owners[node.parent], ids[node.function], node.stats, self[id]);
    }
    for (const FoldedCalls& calls : thread.folded)
      charge(ids[calls.caller], ids[calls.callee], calls.stats, calls.self);
  }
}

}  // namespace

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

  matched.library = library_functions(after);
  for (FunctionId id = 0; id < before.size(); ++id) {
    if (matched.old_ids[id] != kNobody) continue;
    matched.old_ids[id] = static_cast<FunctionId>(matched.functions.size());
    matched.functions.push_back(before.ref(id));
    matched.library.push_back(is_library(before[id]));
  }
  return matched;
}

std::vector<FunctionChange> compare_functions(const Profile& before, const Profile& after, bool unfold) {
  const MatchedFunctions matched = match_functions(before.functions, after.functions);
  const std::vector<bool> folds = unfold ? std::vector<bool>(matched.library.size()) : matched.library;
  std::vector<FunctionChange> changes;
  for (FunctionId id = 0; id < matched.functions.size(); ++id)
    changes.push_back({.function = matched.functions[id], .library = matched.library[id]});

  std::map<std::pair<FunctionId, FunctionId>, Figure> calls_by_callee_and_caller;
  const auto add_side = [&](const Profile& profile, std::span<const FunctionId> ids,
                            uint64_t Figure::* side) {
    for_each_charge(profile, ids, folds, [&](const Charge& charge) {
      FunctionChange& change = changes[charge.owner];
      Figure& calls = charge.folded ? change.library_calls : change.calls;
      calls.*side += charge.calls;
      change.time.*side += charge.time;
      if (!charge.folded && charge.caller != kNobody)
        calls_by_callee_and_caller[{charge.owner, charge.caller}].*side += charge.calls;
    });
  };
  add_side(before, matched.old_ids, &Figure::before);
  add_side(after, matched.new_ids, &Figure::after);

  for (const auto& [edge, calls] : calls_by_callee_and_caller) {
    FunctionChange& callee = changes[edge.first];
    if (callee.calls.growth() > 0 && calls.growth() > callee.calls.growth() / 2)
      callee.extra_caller = matched.functions[edge.second];
  }
  std::erase_if(changes, [](const FunctionChange& change) {
    const Figure anything = change.all_calls() + change.time;
    return anything.before == 0 && anything.after == 0;
  });
  return changes;
}

}  // namespace xraykit
