#include "read/recording/last_calls.h"

#include <algorithm>

#include "analysis/library_folding.h"
#include "analysis/repeats.h"
#include "read/recording/blocks.h"

namespace xraykit::recording {
namespace {

// A header-only library makes hundreds of calls for each of the project's, and would hide them.
bool is_installed(const Function& function) {
  return function.file.starts_with("/usr/include/") || function.file.starts_with("/usr/local/include/");
}

class CallList {
 public:
  CallList(const SiteNames& names, const FunctionTable& functions) : names_(names), functions_(functions) {}

  void add(uint64_t site) {
    const auto name = names_.find(site);
    if (name == names_.end()) return;
    const Function& function = functions_[name->second];
    if (function.kind == Function::Kind::kTestCase) {
      calls_.clear();
      pending_.clear();
    } else if (!is_library(function) && !is_static_initializer(function) && !is_installed(function)) {
      pending_.push_back(function.name);
    }
  }

  void add_unknown(uint64_t count) {
    if (count == 0) return;
    append_collapsed(calls_, std::exchange(pending_, {}));
    if (calls_.empty() || !calls_.back().functions.empty()) calls_.push_back({{}, 0});
    calls_.back().times += count;
  }

  LastCalls finish() && {
    constexpr size_t kMostNames = 400;
    append_collapsed(calls_, pending_);
    auto first = calls_.end();
    for (size_t names = 0; first != calls_.begin() && names < kMostNames;)
      names += (--first)->functions.size();
    return {first, calls_.end()};
  }

 private:
  const SiteNames& names_;
  const FunctionTable& functions_;
  LastCalls calls_;
  std::vector<std::string_view> pending_;
};

}  // namespace

LastCalls read_last_calls(std::string_view rings, const LaneContents& lane, const Contents& contents,
                          const SiteNames& names, const FunctionTable& functions) {
  if (rings.size() < sizeof(RecentCalls)) return {};
  const auto recent = load<RecentCalls>(rings);
  // The oldest entry of a full ring may be half way to being the newest.
  const uint64_t timed = std::min<uint64_t>(recent.timed_calls, RecentCalls::kTimed - 1);
  const auto timed_call = [&](uint64_t age) {
    return recent.timed[(recent.timed_calls - age) % RecentCalls::kTimed];
  };
  CallList list(names, functions);

  // The counted calls that are not in the list yet.
  uint64_t left = timed == recent.timed_calls ? recent.counted_calls
                                              : timed_call(timed).counted_until(recent.counted_calls);
  const auto add_counted_until = [&](uint64_t later) {
    const uint64_t known = std::min(left, std::max<uint64_t>(later, RecentCalls::kCounted - 1));
    list.add_unknown(left - known);
    for (left = known; left > later; --left)
      if (const auto function =
              contents.counted.find(recent.counted[(recent.counted_calls - left) % RecentCalls::kCounted]);
          function != contents.counted.end())
        list.add(function->second.site);
  };
  for (uint64_t age = timed; age > 0; --age) {
    add_counted_until(timed_call(age).counted_until(recent.counted_calls));
    const auto node = std::ranges::lower_bound(lane.nodes, timed_call(age).node(), {}, &PlacedNode::offset);
    if (node != lane.nodes.end() && node->offset == timed_call(age).node()) list.add(node->node.site);
  }
  add_counted_until(0);
  return std::move(list).finish();
}

}  // namespace xraykit::recording
