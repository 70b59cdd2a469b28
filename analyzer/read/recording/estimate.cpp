#include "read/recording/estimate.h"

#include <algorithm>

namespace xraykit::recording {
namespace {

constexpr FunctionId kNoCase = UINT32_MAX, kNoFunction = UINT32_MAX;

double real(uint64_t number) { return static_cast<double>(number); }

uint64_t part_of(uint64_t whole, double fraction) {
  return fraction >= 1 ? whole : static_cast<uint64_t>(real(whole) * std::max(fraction, 0.0));
}

// What some calls' hooks cost, and the least that the calls would have taken without them.
struct Bill {
  double hooks = 0, plain = 0;

  double sum() const { return hooks + plain; }
  void add(const Bill& other, double times) {
    *this = {hooks + other.hooks * times, plain + other.plain * times};
  }
};

// A function's CPU time, the bills of all the calls of it and by it, and the part of them that it has taken.
struct Purse {
  double had = 0, at_stake = 0;
  Bill taken;

  double affordable() const { return at_stake > 0 ? had / at_stake : 1; }
};

// A call's hooks run about half within it and half within its caller. But a processor stalls where it likes,
// so if one of the two has too little time for its half, that time must be in the other.
double callees_part(const Purse& callee, const Purse& caller) {
  const double most = callee.affordable(), least = 1 - caller.affordable();
  if (least <= most) return std::clamp(0.5, least, most);
  return most > 0 ? most / (most + caller.affordable()) : 0;
}

// A path or a pathless call.
struct Row {
  FunctionId function = 0, test_case = kNoCase;
  NodeId caller = CallTree::kRoot;  // Of a path.
  std::optional<size_t> pathless;   // Otherwise it is a path.
  NodeId path = CallTree::kRoot;
  Booked booked;
  uint64_t cheap_calls = 0, bare_calls = 0, overhead = 0;

  uint64_t on_cpu() const { return booked.self - booked.off_cpu; }
  Bill bill(const CallCosts& costs) const {
    const double timed = real(booked.calls + booked.samples), cheap = real(cheap_calls);
    return {timed * costs.timed + cheap * costs.cheap, (timed + cheap) * costs.plain};
  }
};

class Estimator {
 public:
  Estimator(Thread& thread, const Bookings& bookings, FunctionTable& functions)
      : thread_(thread), functions_(functions), row_of_path_(1) {
    rows_.emplace_back();
    for (NodeId id = 1; id < thread.tree.size(); ++id) add_path_row(id, bookings.paths[id]);
    for (size_t i = 0; i < thread.pathless.size(); ++i) {
      const PathlessCalls& calls = thread.pathless[i];
      add_row({calls.callee, calls.test_case.value_or(kNoCase), CallTree::kRoot, i}, bookings.pathless[i]);
    }
  }

  // Samples were taken by count, so they say where the calls were made. Without any, the timed calls must do.
  void spread(const CountedCalls& counted, FirstCallers first_callers) {
    const std::vector<size_t>& rows =
        rows_for(counted.function, counted.test_case.value_or(kNoCase), first_callers);
    const auto calls_of = [&](size_t row) -> uint64_t& {
      return counted.is_bare ? rows_[row].bare_calls : rows_[row].cheap_calls;
    };
    // Each call that was seen on a path was made there.
    uint64_t left = counted.calls;
    for (const size_t row : rows) {
      const Booked& booked = rows_[row].booked;
      const uint64_t seen = std::max<uint64_t>(booked.samples, booked.calls == 0 && booked.self != 0);
      const uint64_t missing = std::min(seen - std::min(seen, calls_of(row)), left);
      calls_of(row) += missing;
      left -= missing;
    }
    const bool has_samples = !counted.is_bare && std::ranges::any_of(rows, [&](size_t row) {
      return rows_[row].booked.samples != 0;
    });
    const auto weight = [&](size_t row) {
      const Booked& booked = rows_[row].booked;
      return real(booked.sampled_calls) + (has_samples ? 0 : real(booked.calls) + 0.5);
    };
    double all = 0, so_far = 0;
    for (const size_t row : rows) all += weight(row);
    uint64_t given = 0;
    for (const size_t row : rows) {
      so_far += weight(row);
      const uint64_t until =
          row == rows.back() ? left : std::max(given, part_of(left, all > 0 ? so_far / all : 0));
      calls_of(row) += until - std::exchange(given, until);
    }
  }

  // Ticks spread a function's time over its paths only roughly, so the function as a whole pays for hooks. If
  // it has less time than its hooks took, no tick has moved the rest out of its callers, and they pay that
  // part. Hooks may also cost less than measured, when they overlap the program, so calls keep their plain
  // cost.
  void charge(const CallCosts& costs) {
    tsl::robin_map<FunctionId, Purse, IntegerHash> purses;
    const auto caller_of = [&](const Row& row) { return row_of_path_[row.caller]; };
    rows_.front().function = kNoFunction;
    for (Row& row : rows_) {
      row.overhead = std::min(row.booked.tracer, row.on_cpu());
      purses[row.function].had += real(row.on_cpu() - row.overhead);
      for (const FunctionId side : {row.function, rows_[caller_of(row)].function})
        purses[side].at_stake += row.bill(costs).sum();
    }
    std::vector<Bill> bills(rows_.size());
    for (size_t index = rows_.size(); index-- > 1;) {
      const Row& row = rows_[index];
      Purse& purse = purses.at(row.function);
      const double own_part =
          row.pathless ? 1 : callees_part(purse, purses.at(rows_[caller_of(row)].function));
      Bill &bill = bills[index], &callers = bills[caller_of(row)];
      bill.add(row.bill(costs), own_part);
      const double paid =
          bill.hooks > 0 ? std::clamp((purse.had - purse.taken.hooks) / bill.hooks, 0.0, 1.0) : 1;
      purse.taken.add(bill, paid);
      callers.add(bill, 1 - paid);
      callers.add(row.bill(costs), 1 - own_part);
      callers.add({costs.bare, costs.plain}, real(row.bare_calls));  // They have no time of their own.
    }
    for (Row& row : rows_)
      if (const Purse& purse = purses.at(row.function); purse.had > 0)
        row.overhead += part_of(row.on_cpu() - row.overhead,
                                std::min(purse.taken.hooks, purse.had - purse.taken.plain) / purse.had);
  }

  void finish() {
    CallTree& tree = thread_.tree;
    CallStats all_pathless;
    for (size_t index = 1; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      (row.pathless ? thread_.pathless[*row.pathless].stats : tree[row.path].stats) += stats_of(row);
      if (row.pathless) all_pathless += stats_of(row);
    }
    if (!thread_.pathless.empty()) add_pathless_leaves(all_pathless);
    for (NodeId id = tree.size(); id-- > 1;)
      if (tree[id].parent != CallTree::kRoot) tree[tree[id].parent].stats.total += tree[id].stats.total;
    for (const Row& row : rows_) {
      if (!row.pathless) continue;
      PathlessCalls& calls = thread_.pathless[*row.pathless];
      calls.self = row.booked.self;
      calls.outermost_total = std::min(row.booked.pathless, all_pathless.total);
      calls.stats.total = std::max(calls.self, calls.outermost_total);
    }
  }

 private:
  static uint64_t key_of(FunctionId function, FunctionId test_case) {
    return uint64_t{test_case} << 32 | function;
  }

  // With the self time as the total.
  static CallStats stats_of(const Row& row) {
    const Booked& booked = row.booked;
    const uint64_t counted = row.cheap_calls + row.bare_calls;
    return {.count = booked.calls + counted,
            .timed = booked.calls + std::min(booked.samples, counted),
            .unfinished = booked.unfinished,
            .total = booked.self,
            .overhead = row.overhead,
            .min = booked.min,
            .max = booked.max,
            .off_cpu = booked.off_cpu,
            .wait = booked.waited,
            .guessed = counted};
  }

  void add_row(Row row, const Booked& booked) {
    row.booked = booked;
    row.booked.off_cpu = std::min(booked.off_cpu, booked.self);
    row.booked.waited = std::min(booked.waited, row.booked.off_cpu);
    if (is_indexed_) by_case_and_function_[key_of(row.function, row.test_case)].push_back(rows_.size());
    rows_.push_back(row);
  }

  void add_path_row(NodeId id, const Booked& booked) {
    const auto& [caller, function, stats] = thread_.tree[id];
    const bool is_case = caller == CallTree::kRoot && functions_[function].kind == Function::Kind::kTestCase;
    row_of_path_.push_back(rows_.size());
    add_row({function, is_case ? function : rows_[row_of_path_[caller]].test_case, caller, std::nullopt, id},
            booked);
  }

  NodeId add_path(NodeId caller, FunctionId function) {
    const NodeId path = thread_.tree.child(caller, function);
    if (path == row_of_path_.size()) add_path_row(path, {});
    return path;
  }

  // A function that no tick and no sample saw in this case goes under the one that called it first.
  const std::vector<size_t>& rows_for(FunctionId function, FunctionId test_case, FirstCallers first_callers) {
    if (!std::exchange(is_indexed_, true))
      for (size_t row = 1; row < rows_.size(); ++row)
        by_case_and_function_[key_of(rows_[row].function, rows_[row].test_case)].push_back(row);
    if (const auto known = by_case_and_function_.find(key_of(function, test_case));
        known != by_case_and_function_.end())
      return known->second;
    std::vector<FunctionId> missing = {function};
    std::optional<NodeId> path;
    while (!path && missing.back() < first_callers.size() && first_callers[missing.back()]) {
      const FunctionId caller = *first_callers[missing.back()];
      const auto known = by_case_and_function_.find(key_of(caller, test_case));
      if (known == by_case_and_function_.end())
        missing.push_back(caller);
      else if (const Row& row = rows_[known->second.front()]; !row.pathless)
        path = row.path;
      else
        break;
    }
    if (!path) path = test_case == kNoCase ? CallTree::kRoot : add_path(CallTree::kRoot, test_case);
    for (; !missing.empty(); missing.pop_back()) path = add_path(*path, missing.back());
    return by_case_and_function_[key_of(function, test_case)] = {row_of_path_[*path]};
  }

  void add_pathless_leaves(const CallStats& all_pathless) {
    const FunctionId stand_in = functions_.intern(pathless_function());
    double all = 0, so_far = 0;
    for (const Row& row : rows_) all += row.pathless ? 0 : real(row.booked.pathless);
    uint64_t given = 0;
    for (const Row& row : rows_) {
      if (row.pathless || row.booked.pathless == 0) continue;
      so_far += real(row.booked.pathless);
      const uint64_t until = std::max(given, part_of(all_pathless.total, so_far / all));
      const double share = real(row.booked.pathless) / all;
      thread_.tree[thread_.tree.child(row.path, stand_in)].stats = {
          .total = until - std::exchange(given, until),
          .overhead = part_of(all_pathless.overhead, share),
          .off_cpu = part_of(all_pathless.off_cpu, share),
          .wait = part_of(all_pathless.wait, share)};
    }
  }

  Thread& thread_;
  FunctionTable& functions_;
  std::vector<Row> rows_;  // Callers first. The first stands for the root.
  std::vector<size_t> row_of_path_;
  tsl::robin_map<uint64_t, std::vector<size_t>, IntegerHash> by_case_and_function_;
  bool is_indexed_ = false;  // Most short tests count no call.
};

}  // namespace

void estimate(Thread& thread, Bookings bookings, const CallCosts& costs, FirstCallers first_callers,
              FunctionTable& functions) {
  bookings.paths.resize(thread.tree.size());
  bookings.pathless.resize(thread.pathless.size());
  Estimator estimator(thread, bookings, functions);
  for (const CountedCalls& counted : bookings.counted) estimator.spread(counted, first_callers);
  estimator.charge(costs);
  estimator.finish();
}

}  // namespace xraykit::recording
