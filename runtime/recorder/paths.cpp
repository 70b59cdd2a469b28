#include "runtime/recorder/paths.h"

#include <algorithm>

#include "runtime/core/modules.h"
#include "runtime/recorder/functions.h"
#include "runtime/recorder/ledger.h"
#include "runtime/recorder/sites.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSiteTag = uint64_t{1} << 63;  // Marks a key that is a site, not an address.
constexpr uint64_t kMostShortcuts = 340'000;      // Keeps a thread's table at 16 MB.

bool g_pathless_allowed;

bool tree_has_room(size_t depth, Claim claim) {
  // Each test case starts a tree of its own.
  constexpr uint64_t kRoomPerCase = 128 << 10;
  const uint64_t limit = g_store.limit(), for_time = g_pathless_allowed ? limit / 8 : 0;
  const uint64_t for_calls =
      std::min(limit / 8 + g_process.test_case_count * kRoomPerCase, limit / 2 - for_time);
  const uint64_t share = claim == Claim::kTime && g_pathless_allowed ? limit / 2 : for_calls;
  // The last of it is kept for shallow paths, so that one explosion does not spoil the rest of the run.
  constexpr size_t kShallow = 16;
  return g_store.has_room(Block::Kind::kNodes, depth < kShallow ? share : share - share / 8);
}

// The innermost frame, from `frame` down, that is a recorded call; null if there is none.
const Frame* recorded_frame(const Thread& thread, const Frame* frame) {
  for (;; --frame) {
    if (frame->node != 0 && !is_transparent(node_at(frame->node))) return frame;
    if (frame == thread.frames) return nullptr;
  }
}

// Pathless calls share one context for each calling function in each test case.
uint64_t pathless_context(Thread& thread, uint64_t caller_site, bool caller_is_pathless) {
  return path_key(path_key(lane_of(thread).test_case * 2 + caller_is_pathless, kSiteTag), caller_site);
}

struct NewNode {
  uint64_t site, context;
  uint32_t parent, flags;
};

uint32_t add_node(Thread& thread, const NewNode& wanted) {
  LaneState& state = lane_of(thread);
  const uint32_t offset = g_store.take(state.nodes, Block::Kind::kNodes, state.offset(), sizeof(Node));
  if (offset == 0) return 0;
  Node& node = node_at(offset);
  node.parent = wanted.parent;
  node.context = wanted.context;
  node.flags = wanted.flags;
  node.min = UINT64_MAX;
  node.first_call = g_clock.now();
  if (g_pathless_allowed && wanted.site != 0 && Site::module(wanted.site) < Modules::kMost)
    node.function = function_at(wanted.site);
  publish(node.site, wanted.site);
  return offset;
}

uint32_t find_or_add(Thread& thread, uint64_t path, const NewNode& wanted) {
  if (const KnownPath* known = thread.paths.find(path)) return known->node;
  const uint32_t offset = add_node(thread, wanted);
  return offset != 0 && thread.paths.put(path, {offset}) ? offset : 0;
}

// Once libraries have changed places, the nodes that there were are listed by site.
uint32_t find_by_site(Thread& thread, uint64_t context, uint64_t site) {
  const KnownPath* known =
      g_modules.replacements != 0 ? thread.paths.find(path_key(context, site | kSiteTag)) : nullptr;
  return known != nullptr ? known->node : 0;
}

uint32_t remember(Thread& thread, uint64_t path, uint32_t node) {
  if (node != 0 && thread.paths.size < kMostShortcuts) thread.paths.put(path, {node});
  return node;
}

uint32_t pathless_node(Thread& thread, uint32_t caller, uint64_t key, uint64_t site) {
  const uint64_t path =
      path_key(pathless_context(thread, node_at(caller).site, is_pathless(node_at(caller))), key);
  if (const KnownPath* known = thread.paths.find(path)) return known->node;
  if (!g_store.has_room(Block::Kind::kNodes, g_store.limit())) return 0;
  return find_or_add(thread, path, {site, pathless_context(thread, site, true), caller, Node::kPathless});
}

bool is_pathless(const Thread& thread, const Frame& frame) {
  return frame.node == 0 && &frame != thread.frames;
}

}  // namespace

void set_pathless_calls_allowed(bool allowed) { g_pathless_allowed = allowed; }

uint32_t add_path(Thread& thread, const Frame& caller, uint64_t key, Claim claim) {
  if (is_pathless(thread, caller)) return 0;
  const Frame* recorded = recorded_frame(thread, &caller);
  const bool fits =
      recorded == nullptr || (!is_pathless(node_at(recorded->node)) &&
                              tree_has_room(static_cast<size_t>(&caller - thread.frames), claim));
  // Only ticks can tell where a call without a path spends its time.
  if (!fits && claim == Claim::kCall && g_pathless_allowed && g_ticks.start()) return 0;
  const TracerTime booked(thread, caller);
  const uint64_t site = site_of(key), context = caller.context, path = path_key(context, key);
  if (site == kTransparentSite)
    return remember(thread, path,
                    find_or_add(thread, path_key(context, site | kSiteTag), {site, context, caller.node}));
  if (const uint32_t known = find_by_site(thread, context, site)) return remember(thread, path, known);
  if (!fits) return remember(thread, path, pathless_node(thread, recorded->node, key, site));
  // In a library, the address may have been another function's on this same path.
  const bool is_ambiguous = g_modules.replacements != 0 && Site::module(site) != 0;
  return find_or_add(thread, path, {site, is_ambiguous ? path_key(path, site) : path, caller.node});
}

void set_base(Thread& thread, uint32_t node) {
  Frame& base = *thread.frames;
  base.node = base.anchor = node;
  base.pool = node != 0 && !is_transparent(node_at(node)) ? node : lane_of(thread).outside;
  base.context = node != 0 ? node_at(node).context : 0;
}

uint64_t key_of_frame(const Frame& frame) {
  if (frame.has(Frame::kPlaced) && frame.node != 0) return key_of_site(node_at(frame.node).site);
  return frame.function != 0 ? key_of_site(function_with_index(frame.function).site) : kExcludedKey;
}

void place_frames(Thread& thread, Claim claim) {
  Frame* frame = thread.top;
  while (!frame->has(Frame::kPlaced) || (claim == Claim::kTime && is_pathless(thread, *frame))) --frame;
  const uint64_t earliest_start = lane_of(thread).lane->last_activity;
  while (frame++ != thread.top) {
    tie(*frame, find_path(thread, frame[-1], key_of_frame(*frame), claim), false);
    if (!frame->has(Frame::kPlaced))
      publish(frame->state, frame->state | earliest_start << Frame::kFlagBits | Frame::kPlaced);
  }
}

// The handler's time is taken out of the pool that it was booked to, so that is where the graft goes.
void graft_onto(Thread& thread, const Thread& interrupted) {
  const Frame* const top = interrupted.last_whole_frame();
  const Frame* frame = top;
  while (frame != interrupted.frames && !frame->has(Frame::kTimed | Frame::kResumed)) --frame;
  const uint64_t path = path_key(kTransparentSite, frame->node);
  set_base(thread, find_or_add(thread, path, {kTransparentSite, path, frame->node}));
  while (frame++ != top)
    if (const uint32_t node = find_path(thread, *thread.frames, key_of_frame(*frame), Claim::kTime))
      set_base(thread, node);
  thread.frames->pool = lane_of(thread).outside;
}

uint32_t add_unlisted_node(Thread& thread, uint64_t site) { return add_node(thread, {site}); }

void forget_replaced_modules(Thread& thread) {
  LaneState& state = lane_of(thread);
  if (state.module_replacements == g_modules.replacements) return;
  state.module_replacements = g_modules.replacements;
  if (thread.paths.entries == nullptr) return;
  thread.paths.rebuild(thread.paths.mask + 1, [](auto& entry) {
    const Node& node = node_at(entry.value.node);
    const uint64_t context = is_transparent(node) ? node.context
                             : node.parent != 0   ? node_at(node.parent).context
                                                  : 0;
    entry.key = is_pathless(node) ? 0 : path_key(context, node.site | kSiteTag);
  });
}

}  // namespace xraykit::runtime
