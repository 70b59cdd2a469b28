#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/name_totals.h"

namespace xraykit {

// Adds up time by name, for the few names with the most. A build has millions of long names, so all but the
// leaders are known by a hash alone. Totals only grow, so a name is at hand whenever it joins the leaders.
class Ranking {
 public:
  struct Item {
    Item(std::string_view text, uint64_t nanoseconds)
        : name(text), hash(std::hash<std::string_view>()(text)), time(nanoseconds) {}

    std::string_view name;
    uint64_t hash;
    uint64_t time;
  };

  // Holds up to `slots` names, a power of two, at 32 bytes each. Past that it forgets those with the least
  // time.
  Ranking(size_t places, size_t slots);

  void add(std::span<const Item> items);  // May be called from several threads.
  bool might_lead(uint64_t time) const {
    return leaders_.size() < places_ || time >= leaders_.begin()->first.first;
  }
  // For a name that comes only once, which takes no memory unless it leads.
  void add_only(const Item& item) { promote(item, 0, {item.time, 1}); }

  std::vector<NameTotal> leaders() const;
  // The most that a leader can have lost by being forgotten; zero while the sums are exact.
  uint64_t uncertainty() const;

 private:
  static constexpr size_t kParts = 16;

  struct Sum {
    uint64_t time = 0;
    uint64_t count = 0;
  };

  struct Part {
    tsl::robin_map<uint64_t, Sum> sums;
    uint64_t uncertainty = 0;
  };

  void add_one(const Item& item);
  void forget_lesser_half(Part& part);
  void promote(const Item& item, uint64_t earlier_time, Sum sum);

  std::mutex mutex_;
  size_t places_;
  size_t most_in_part_;
  std::array<Part, kParts> parts_;  // They grow one at a time, which keeps the peak low.
  std::map<std::pair<uint64_t, uint64_t>, NameTotal> leaders_;  // By time, then hash.
};

}  // namespace xraykit
