#include "write/page/reach.h"

#include <algorithm>

#include "names/readable_name.h"
#include "write/page/payload.h"

namespace xraykit {

void Templates::learn(const FunctionTable& functions, std::span<const FunctionId> run_functions) {
  for (FunctionId id = 0; id < functions.size(); ++id) {
    if (run_functions[id] >= known_.size()) known_.resize(run_functions[id] + 1);
    Known& known = known_[run_functions[id]];
    if (std::exchange(known.is_learnt, true)) continue;
    if (const std::string name = group_name(functions[id]); !name.empty())
      known.first_of_template = by_name_.try_emplace(name, run_functions[id]).first->second;
  }
}

void Reach::Visitors::add(const Visit& visit) {
  constexpr size_t kListedTests = 25;
  if (++count > kListedTests) {
    if (visit.time <= to_beat) return;
    std::ranges::pop_heap(longest, std::greater(), &Visit::time);
    longest.pop_back();
  }
  longest.push_back(visit);
  std::ranges::push_heap(longest, std::greater(), &Visit::time);
  to_beat = longest.front().time;
}

void Reach::add(std::string test_directory, std::span<const FunctionAccount> rows,
                std::span<const FunctionId> run_functions, const Templates& templates) {
  const auto test = static_cast<uint32_t>(directories_.size());
  directories_.push_back(std::move(test_directory));
  const auto visitors_of = [](std::vector<Visitors>& all, FunctionId function) -> Visitors& {
    if (function >= all.size()) all.resize(function + 1);
    return all[function];
  };
  tsl::robin_map<FunctionId, Visit, IntegerHash> by_template;
  for (const FunctionAccount& row : rows) {
    visitors_of(functions_, run_functions[row.function]).add({test, row.estimated, row.count, row.cpu_total});
    if (const std::optional<FunctionId> first = templates.of(run_functions[row.function])) {
      Visit& sum = by_template[*first];
      sum = {test, sum.estimated || row.estimated, sum.calls + row.count, sum.time + row.cpu};
    }
  }
  for (const auto& [first, sum] : by_template) visitors_of(templates_, first).add(sum);
}

JsonText Reach::json(std::span<const Test> tests) const {
  std::unordered_map<std::string_view, size_t> place_by_directory;
  for (size_t place = 0; place < tests.size(); ++place) place_by_directory[tests[place].directory] = place;
  std::vector<size_t> places;
  for (const std::string& directory : directories_) places.push_back(place_by_directory.at(directory));

  const auto table = [&](const std::vector<Visitors>& all) {
    Columns counts{"function", "tests", "listed"}, visits{"test", "calls", "time", "estimated"};
    for (FunctionId function = 0; function < all.size(); ++function) {
      if (all[function].count != 0)
        counts.add_row({function, all[function].count, all[function].longest.size()});
      for (const Visit& visit : all[function].longest)
        visits.add_row({places[visit.test], visit.calls, visit.time, visit.estimated});
    }
    return json_object("counts", counts.json(), "visits", visits.json());
  };
  return json_object("functions", table(functions_), "templates", table(templates_));
}

}  // namespace xraykit
