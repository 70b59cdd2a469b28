#include "write/page/reach.h"

#include <algorithm>
#include <unordered_map>

#include "write/page/payload.h"

namespace xraykit {

void Reach::add(std::string test_directory, std::span<const FunctionAccount> rows,
                std::span<const FunctionId> run_functions) {
  const auto test = static_cast<uint32_t>(directories_.size());
  directories_.push_back(std::move(test_directory));
  for (const FunctionAccount& row : rows) {
    const FunctionId function = run_functions[row.function];
    if (function >= functions_.size()) functions_.resize(function + 1);
    ++functions_[function].count;
    std::vector<Visit>& longest = functions_[function].longest;
    if (longest.size() == kListedTests) {
      if (row.cpu_total <= longest.front().total) continue;
      std::ranges::pop_heap(longest, std::greater(), &Visit::total);
      longest.pop_back();
    }
    longest.push_back({test, row.count, row.cpu_total});
    std::ranges::push_heap(longest, std::greater(), &Visit::total);
  }
}

JsonText Reach::json(std::span<const Test> tests) const {
  std::unordered_map<std::string_view, size_t> place_by_directory;
  for (size_t place = 0; place < tests.size(); ++place) place_by_directory[tests[place].directory] = place;
  std::vector<size_t> places;
  for (const std::string& directory : directories_) places.push_back(place_by_directory.at(directory));

  Columns counts{"tests", "listed"}, visits{"test", "calls", "total"};
  for (const Visitors& visitors : functions_) {
    counts.add_row({visitors.count, visitors.longest.size()});
    for (const Visit& visit : visitors.longest)
      visits.add_row({places[visit.test], visit.calls, visit.total});
  }
  return json_object("counts", counts.json(), "visits", visits.json());
}

}  // namespace xraykit
