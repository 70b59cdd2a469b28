// The shape of one thread, before it has any figures: which path or pathless call each node of a recording
// is.
#pragma once

#include <optional>

#include "model/profile.h"
#include "read/recording/contents.h"
#include "read/recording/site_names.h"

namespace xraykit::recording {

struct Place {
  enum class Kind : uint8_t { kPath, kTransparent, kPathless };
  Kind kind = Kind::kTransparent;
  uint32_t index = CallTree::kRoot;  // In the tree, or among the thread's pathless calls.
  FunctionId function = 0;
  NodeId anchor = CallTree::kRoot;  // The nearest path of the tree: for a kPath, itself.
};

struct OpenCall {
  Place place;
  uint64_t start = 0, duration = 0;
  bool is_new = true;              // Otherwise it began before a fork or a fiber switch.
  uint32_t callee_returns_to = 0;  // The low half of the next call's return address.
};

// One lane, and the lanes of its signal handlers.
class ThreadLayout {
 public:
  // The thread's calls are open until `end`.
  ThreadLayout(const Contents& contents, std::vector<const LaneContents*> lanes, const SiteNames& names,
               const FunctionTable& functions, uint64_t end);

  // Null for a node that is not there, or is no call.
  const Place* find_call(uint32_t node) const;
  // Where the callees of a node hang. A node that a live recording had not yet written reads as the root.
  Place place_of(uint32_t node) const;

  Thread thread;                         // With a tree and pathless calls whose statistics are empty.
  std::vector<bool> caller_is_pathless;  // For each of its pathless calls.
  std::vector<const LaneContents*> lanes;
  std::vector<std::vector<OpenCall>> open_calls;  // By lane, outermost first.

 private:
  Place add_call(const Place& caller, FunctionId function, bool is_pathless);
  std::vector<OpenCall> find_open_calls(const Contents& contents, const LaneContents& lane,
                                        const SiteNames& names, uint64_t end);

  const FunctionTable& functions_;
  tsl::robin_map<uint32_t, Place, IntegerHash> places_;
  std::vector<std::optional<FunctionId>> cases_ = {std::nullopt};  // By path.
};

}  // namespace xraykit::recording
