#include "report/build_trace/ranking.h"

namespace xraykit {

void Ranking::add(const Item& item) {
  auto& part = sums_[(item.hash >> 32) % sums_.size()];
  if (part.empty()) part.max_load_factor(0.9F);
  Sum& sum = part[item.hash];
  sum.time += item.time;
  ++sum.count;
  promote(item, sum.time - item.time, sum);
}

void Ranking::promote(const Item& item, uint64_t earlier_time, Sum sum) {
  const std::pair place(sum.time, item.hash);
  if (leaders_.size() == places_ && place < leaders_.begin()->first) return;
  auto known = leaders_.extract({earlier_time, item.hash});
  leaders_[place] = {known ? std::move(known.mapped().name) : std::string(item.name), sum.count, sum.time};
  if (leaders_.size() > places_) leaders_.erase(leaders_.begin());
}

std::vector<NameTotal> Ranking::leaders() const {
  std::vector<NameTotal> rows;
  for (const auto& [_, row] : leaders_) rows.push_back(row);
  sort_totals(rows);
  return rows;
}

}  // namespace xraykit
