#include "read/recording/estimate.h"

#include <algorithm>

#include "read/recording/hook_bills.h"

namespace xraykit::recording {
namespace {

constexpr FunctionId kNoCase = UnplacedCalls::kNone, kNoFunction = UnplacedCalls::kNone;

double real(uint64_t number) { return static_cast<double>(number); }

uint64_t part_of(uint64_t whole, double fraction) {
  return fraction >= 1 ? whole : static_cast<uint64_t>(real(whole) * std::max(fraction, 0.0));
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
};

BilledCalls billed(FunctionId function, FunctionId caller, uint64_t timed, uint64_t cheap, uint64_t bare,
                   const CallCosts& costs) {
  return {function,
          caller,
          {real(timed) * costs.timed + real(cheap) * costs.cheap, real(timed + cheap) * costs.plain},
          {real(bare) * costs.bare, real(bare) * costs.plain}};
}

// Takes the tracer's time first, then time that was spent waiting for a processor, then the rest but for
// waits.
uint64_t move_time(Booked& from, Booked& to, uint64_t wanted) {
  const uint64_t on_cpu = from.self - from.off_cpu;
  const uint64_t tracer = std::min({wanted, from.tracer, on_cpu});
  const uint64_t queued = std::min(wanted - tracer, from.off_cpu - from.waited);
  const uint64_t moved = tracer + queued + std::min(wanted - tracer - queued, on_cpu - tracer);
  for (const auto& [part, time] :
       {std::pair(&Booked::self, moved), {&Booked::tracer, tracer}, {&Booked::off_cpu, queued}}) {
    from.*part -= time;
    to.*part += time;
  }
  return moved;
}

// For each entry of an UnplacedCalls, what it takes to charge it.
struct UnplacedLink {
  uint32_t caller = 0;  // A row, or an earlier entry.
  bool caller_is_entry = false, is_bare = false;
};

// By function, within one test case.
using RowsByFunction = tsl::robin_map<FunctionId, std::vector<size_t>, IntegerHash>;

class Estimator {
 public:
  Estimator(Thread& thread, const Bookings& bookings, FunctionTable& functions)
      : thread_(thread), functions_(functions), row_of_path_(1) {
    rows_.reserve(thread.tree.size() + thread.pathless.size());
    rows_.emplace_back();
    for (NodeId id = 1; id < thread.tree.size(); ++id) add_path_row(id, bookings.paths[id]);
    for (size_t i = 0; i < thread.pathless.size(); ++i) {
      const PathlessCalls& calls = thread.pathless[i];
      add_row({calls.callee, calls.test_case.value_or(kNoCase), CallTree::kRoot, i}, bookings.pathless[i]);
    }
  }

  void add_counted_calls(FunctionId test_case, std::span<const CountedCalls> counted,
                         FirstCallers first_callers) {
    for (; indexed_rows_ < rows_.size(); ++indexed_rows_)
      rows_by_case_[rows_[indexed_rows_].test_case].push_back(indexed_rows_);
    RowsByFunction rows;
    for (const size_t row : rows_by_case_[test_case]) rows[rows_[row].function].push_back(row);
    std::vector<CountedCalls> unseen;
    for (const CountedCalls& calls : counted)
      if (const auto seen = rows.find(calls.function); seen != rows.end())
        spread(calls, seen->second);
      else
        unseen.push_back(calls);
    if (!unseen.empty()) add_unplaced(test_case, unseen, rows, first_callers);
  }

  // A stall inside a cheap call stays with its pool if no tick follows, as when the hooks wait for a lock.
  // But where that call was measured, its path took at least that long, so the time moves down to it.
  void make_room_for_longest_calls() {
    constexpr int kFurthestPool = 256;
    std::vector<uint64_t> totals(rows_.size());
    for (size_t index = rows_.size(); index-- > 1;) {
      Row& row = rows_[index];
      if (row.pathless) continue;
      totals[index] += row.booked.self + row.booked.pathless;
      size_t above = row_of_path_[row.caller];
      for (int step = 0;
           row.booked.samples != 0 && totals[index] < row.booked.max && above != 0 && step < kFurthestPool;
           ++step) {
        totals[index] += move_time(rows_[above].booked, row.booked, row.booked.max - totals[index]);
        above = rows_[above].booked.calls != 0 && rows_[above].booked.samples == 0
                    ? 0
                    : row_of_path_[rows_[above].caller];
      }
      totals[row_of_path_[row.caller]] += totals[index];
    }
  }

  void charge(const CallCosts& costs) {
    Purses purses;
    rows_.front().function = kNoFunction;
    for (Row& row : rows_) {
      row.overhead = std::min(row.booked.tracer, row.on_cpu());
      purses.add_time(row.function, real(row.on_cpu() - row.overhead));
      purses.add_stake(calls_of(row, costs));
    }
    for (size_t group = 0; group < links_.size(); ++group)
      for (size_t entry = 0; entry < links_[group].size(); ++entry)
        purses.add_stake(calls_of(group, entry, costs));

    std::vector<Bill> owed(rows_.size());
    for (size_t group = links_.size(); group-- > 0;) {
      std::vector<Bill> owed_by_entry(links_[group].size());
      for (size_t entry = owed_by_entry.size(); entry-- > 0;) {
        const UnplacedLink& link = links_[group][entry];
        (link.caller_is_entry ? owed_by_entry : owed)[link.caller].add(
            purses.pay(calls_of(group, entry, costs), owed_by_entry[entry]));
      }
    }
    for (size_t row = rows_.size(); row-- > 1;)
      owed[row_of_path_[rows_[row].caller]].add(purses.pay(calls_of(rows_[row], costs), owed[row]));
    for (Row& row : rows_)
      row.overhead += part_of(row.on_cpu() - row.overhead, purses.share_taken(row.function));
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
  // Samples were taken by count, so they say where the calls were made. Without any, the timed calls must do.
  void spread(const CountedCalls& counted, const std::vector<size_t>& rows) {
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

  BilledCalls calls_of(const Row& row, const CallCosts& costs) const {
    BilledCalls calls = billed(row.function, rows_[row_of_path_[row.caller]].function,
                               row.booked.calls + row.booked.samples, row.cheap_calls, row.bare_calls, costs);
    calls.is_shared = !row.pathless;
    return calls;
  }

  BilledCalls calls_of(size_t group, size_t index, const CallCosts& costs) const {
    const UnplacedCalls::Entry& entry = thread_.unplaced[group].entries[index];
    const UnplacedLink& link = links_[group][index];
    return billed(entry.function, link.caller_is_entry ? entry.caller : rows_[link.caller].function, 0,
                  link.is_bare ? 0 : entry.calls, link.is_bare ? entry.calls : 0, costs);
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
    rows_.push_back(row);
  }

  void add_path_row(NodeId id, const Booked& booked) {
    const auto& [caller, function, stats] = thread_.tree[id];
    const bool is_case = caller == CallTree::kRoot && functions_[function].kind == Function::Kind::kTestCase;
    row_of_path_.push_back(rows_.size());
    add_row({function, is_case ? function : rows_[row_of_path_[caller]].test_case, caller, std::nullopt, id},
            booked);
  }

  uint32_t row_of_case(FunctionId test_case) {
    const NodeId path =
        test_case == kNoCase ? CallTree::kRoot : thread_.tree.child(CallTree::kRoot, test_case);
    if (path == row_of_path_.size()) add_path_row(path, {});
    return static_cast<uint32_t>(row_of_path_[path]);
  }

  // A function that no tick and no sample saw in this case goes under the one that called it first.
  void add_unplaced(FunctionId test_case, std::span<const CountedCalls> unseen, const RowsByFunction& rows,
                    FirstCallers first_callers) {
    const uint32_t top = row_of_case(test_case);
    std::vector<UnplacedCalls::Entry>& entries =
        thread_.unplaced.emplace_back(UnplacedCalls{.test_case = test_case}).entries;
    std::vector<UnplacedLink>& links = links_.emplace_back();
    tsl::robin_map<FunctionId, uint32_t, IntegerHash> places(2 * unseen.size());
    std::vector<FunctionId> missing;
    for (const CountedCalls& counted : unseen) {
      UnplacedLink link = {top};
      FunctionId caller = kNoFunction;
      for (std::optional next = counted.function; next;
           next = *next < first_callers.size() ? first_callers[*next] : std::nullopt) {
        if (const auto place = places.find(*next); place != places.end()) {
          std::tie(link, caller) = std::pair(UnplacedLink{place->second, true}, *next);
          break;
        }
        if (const auto seen = rows.find(*next); seen != rows.end()) {
          if (!rows_[seen->second.front()].pathless)
            std::tie(link, caller) =
                std::pair(UnplacedLink{static_cast<uint32_t>(seen->second.front())}, *next);
          break;
        }
        missing.push_back(*next);
      }
      for (; !missing.empty(); missing.pop_back()) {
        entries.push_back({missing.back(), std::exchange(caller, missing.back())});
        links.push_back(link);
        link = {places[caller] = static_cast<uint32_t>(links.size() - 1), true};
      }
      entries[link.caller].calls += counted.calls;
      links[link.caller].is_bare = counted.is_bare;
    }
    entries.shrink_to_fit();
    links.shrink_to_fit();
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
  tsl::robin_map<FunctionId, std::vector<size_t>, IntegerHash> rows_by_case_;
  size_t indexed_rows_ = 1;                       // Most short tests count no call, and need no index.
  std::vector<std::vector<UnplacedLink>> links_;  // Beside the thread's unplaced calls.
};

}  // namespace

void estimate(Thread& thread, Bookings bookings, const CallCosts& costs, FirstCallers first_callers,
              FunctionTable& functions) {
  bookings.paths.resize(thread.tree.size());
  bookings.pathless.resize(thread.pathless.size());
  Estimator estimator(thread, bookings, functions);
  for (auto& [test_case, counted] : bookings.counted)
    estimator.add_counted_calls(test_case.value_or(kNoCase), std::exchange(counted, {}), first_callers);
  estimator.make_room_for_longest_calls();
  estimator.charge(costs);
  estimator.finish();
}

}  // namespace xraykit::recording
