#include "build_trace/ranking.h"

#include <algorithm>

namespace xraykit {
namespace {

constexpr float kLoadFactor = 0.8F;

}  // namespace

Ranking::Ranking(size_t places, size_t slots)
    : places_(places), most_in_part_(std::max(slots / kParts / 4 * 3, 4 * std::min(places, SIZE_MAX / 4))) {
  for (Part& part : parts_) part.sums.max_load_factor(kLoadFactor);
}

void Ranking::forget_lesser_half(Part& part) {
  std::vector<std::pair<uint64_t, uint64_t>> order;
  for (const auto& [hash, sum] : part.sums) order.emplace_back(sum.time, hash);
  const auto middle = order.begin() + std::ssize(order) / 2;
  std::ranges::nth_element(order, middle);
  std::for_each(order.begin(), middle, [&](const auto& lesser) { part.sums.erase(lesser.second); });
  part.uncertainty += middle->first;
}

uint64_t Ranking::uncertainty() const {
  return std::ranges::max_element(parts_, {}, &Part::uncertainty)->uncertainty;
}

void Ranking::add(std::span<const Item> items) {
  const std::lock_guard lock(mutex_);
  for (const Item& item : items) add_one(item);
}

void Ranking::add_one(const Item& item) {
  Part& part = parts_[(item.hash >> 32) % parts_.size()];
  if (part.sums.size() == most_in_part_) forget_lesser_half(part);
  Sum& sum = part.sums[item.hash];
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
