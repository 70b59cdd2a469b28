#include "explain/differences.h"

#include <fmt/ranges.h>

#include "explain/thread_order.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Facts = std::map<FunctionId, Difference>;

uint64_t calls_in(const RunFacts& run, FunctionId function) {
  const auto reach = run.reached.find(function);
  return reach != run.reached.end() ? reach->second.calls : 0;
}

const RunFacts::Reach& first_reach(const std::vector<RunFacts>& runs, FunctionId function) {
  return std::ranges::find_if(runs, [&](const RunFacts& run) { return run.reached.contains(function); })
      ->reached.at(function);
}

// In the order in which `runs` came to them. A function whose caller has the same fact is named with that
// caller.
std::vector<Difference> outermost(const Facts& facts, const std::vector<RunFacts>& runs,
                                  const Evidence& evidence) {
  std::vector<FunctionId> order;
  for (const auto& [function, fact] : facts) order.push_back(function);
  std::ranges::stable_sort(order, {}, [&](FunctionId function) { return first_reach(runs, function).first; });
  std::vector<Difference> differences;
  std::vector<std::vector<std::string>> callees;
  std::map<FunctionId, size_t> places;
  for (const FunctionId function : order) {
    const Difference& fact = facts.at(function);
    const std::optional<FunctionId> caller = first_reach(runs, function).caller;
    const auto outer = caller ? places.find(*caller) : places.end();
    const bool follows =
        outer != places.end() && evidence.separation(differences[outer->second]) >= evidence.separation(fact);
    const size_t place = places[function] = follows ? outer->second : differences.size();
    if (follows) {
      // A destructor has several bodies of one name.
      if (!std::ranges::contains(differences[place].functions, evidence.functions[function].name))
        callees[place].push_back(evidence.name(function));
    } else {
      differences.push_back(fact);
      callees.emplace_back();
    }
    differences[place].functions.push_back(evidence.functions[function].name);
  }
  constexpr size_t kNamedCallees = 3;
  for (size_t place = 0; place < differences.size(); ++place)
    if (const std::span names = std::span(callees[place]); !names.empty())
      differences[place].text += fmt::format(
          ", and under it {}{}", fmt::join(names.first(std::min(names.size(), kNamedCallees)), ", "),
          names.size() > kNamedCallees ? fmt::format(" and {} more", names.size() - kNamedCallees) : "");
  return differences;
}

// Whether a passing run called the function before something that a failing run did call. If not, the failing
// run may simply have ended too soon.
bool was_passed_over(FunctionId function, const Evidence& evidence) {
  const RunFacts& failing = evidence.failing.front();
  const RunFacts& passing = *std::ranges::find_if(
      evidence.passing, [&](const RunFacts& run) { return run.reached.contains(function); });
  return std::ranges::any_of(failing.reached, [&](const auto& entry) {
    const auto other = passing.reached.find(entry.first);
    return entry.second.first < failing.failed_at && other != passing.reached.end() &&
           other->second.first != UINT64_MAX && other->second.first > passing.reached.at(function).first;
  });
}

std::string range_of_calls(const std::vector<RunFacts>& runs, FunctionId function, uint64_t& least,
                           uint64_t& most) {
  least = UINT64_MAX;
  most = 0;
  for (const RunFacts& run : runs) {
    least = std::min(least, calls_in(run, function));
    most = std::max(most, calls_in(run, function));
  }
  return least == most ? human_count(least) : human_count(least) + " to " + human_count(most);
}

struct FunctionFacts {
  Facts reached, skipped, unreached, more_calls, fewer_calls;
};

void add_call_counts(FunctionId function, const Evidence& evidence, FunctionFacts& facts) {
  uint64_t least_failing, most_failing, least_passing, most_passing;
  const std::string failing = range_of_calls(evidence.failing, function, least_failing, most_failing);
  const std::string passing = range_of_calls(evidence.passing, function, least_passing, most_passing);
  if (least_failing == 0 || least_passing == 0 ||
      (least_failing <= most_passing && least_passing <= most_failing))
    return;
  (least_failing > most_passing ? facts.more_calls : facts.fewer_calls)[function] = {
      "calls",
      fmt::format("called {} {}, against {}", evidence.name(function),
                  failing == "1" ? "once" : failing + " times", passing),
      {},
      static_cast<uint32_t>(evidence.failing.size())};
}

FunctionFacts function_facts(const Evidence& evidence) {
  FunctionFacts facts;
  for (FunctionId function = 0; function < evidence.functions.size(); ++function) {
    Difference reached = evidence.count("reached", [&](const RunFacts& run) {
      const auto reach = run.reached.find(function);
      return reach != run.reached.end() &&
             (reach->second.first < run.failed_at || reach->second.first == UINT64_MAX);
    });
    Difference skipped =
        evidence.count("skipped", [&](const RunFacts& run) { return !run.reached.contains(function); });
    if (evidence.separates_well(reached)) {
      reached.text = "reached " + evidence.name(function);
      facts.reached[function] = reached;
    } else if (evidence.separates_well(skipped)) {
      const bool on_the_way = was_passed_over(function, evidence);
      skipped.text = (on_the_way ? "skipped " : "never got to ") + evidence.name(function);
      (on_the_way ? facts.skipped : facts.unreached)[function] = skipped;
    } else {
      add_call_counts(function, evidence, facts);
    }
  }
  return facts;
}

// Tests that share state fail when one has run before the other, or has not.
std::vector<Difference> find_neighbours(const Evidence& evidence) {
  constexpr size_t kNearest = 200;
  std::vector<Difference> differences;
  for (const bool ran : {true, false}) {
    const std::span earlier = (ran ? evidence.failing : evidence.passing).front().after;
    for (auto name = earlier.rbegin();
         name != earlier.rend() && name - earlier.rbegin() < ptrdiff_t{kNearest}; ++name) {
      Difference fact = evidence.count(
          "neighbour", [&](const RunFacts& run) { return (std::ranges::contains(run.after, *name)) == ran; });
      fact.text = (ran ? "ran after " : "did not run after ") + *name;
      if (evidence.separates_well(fact)) differences.push_back(std::move(fact));
    }
  }
  return differences;
}

}  // namespace

std::vector<Difference> find_differences(const std::vector<RunFacts>& failing,
                                         const std::vector<RunFacts>& passing,
                                         const FunctionTable& functions) {
  const Evidence evidence = {failing, passing, functions};
  const FunctionFacts facts = function_facts(evidence);
  // The last two are as likely to follow from the failure as to cause it.
  constexpr size_t kKindsOfCause = 5, kMostOfAKind = 3, kMost = 10;
  std::vector<Difference> by_kind[] = {
      outermost(facts.reached, failing, evidence),    find_changes_of_order(evidence),
      outermost(facts.skipped, passing, evidence),    find_neighbours(evidence),
      outermost(facts.more_calls, failing, evidence), outermost(facts.unreached, passing, evidence),
      outermost(facts.fewer_calls, failing, evidence)};

  // Among those that separate equally well, each kind has a turn before any has a second.
  std::multimap<std::tuple<double, bool, size_t, size_t>, Difference> ranked;
  for (size_t kind = 0; kind < std::size(by_kind); ++kind) {
    std::ranges::stable_sort(by_kind[kind], std::greater(),
                             [&](const Difference& fact) { return evidence.separation(fact); });
    for (size_t turn = 0; turn < std::min(by_kind[kind].size(), kMostOfAKind); ++turn) {
      // What follows from a failure always separates perfectly, so it must do clearly better to come first.
      const double handicap = kind >= kKindsOfCause ? 0.25 : 0;
      ranked.emplace(
          std::tuple(handicap - evidence.separation(by_kind[kind][turn]), kind >= kKindsOfCause, turn, kind),
          by_kind[kind][turn]);
    }
  }
  std::vector<Difference> differences;
  for (auto& [rank, difference] : ranked)
    if (differences.size() < kMost) differences.push_back(std::move(difference));
  return differences;
}

}  // namespace xraykit
