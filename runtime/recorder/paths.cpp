#include "runtime/recorder/paths.h"

#include <algorithm>

#include "runtime/core/modules.h"
#include "runtime/core/process.h"
#include "runtime/core/spans.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSiteTag = uint64_t{1} << 63;  // Marks a key that is a site, not an address.
constexpr uint64_t kTransparentSite = Site::pack(Site::kTransparent, 0);
constexpr uint64_t kMostShortcuts = 340'000;  // Keeps a thread's table at 16 MB.

uint64_t site_in(const Module* module, uint64_t address) {
  return module != nullptr ? Site::pack(module->number, address - module->bias)
                           : Site::pack(Site::kUnknownModule, Site::address(address));
}

template <typename Named, typename Write>
void write_once(Named& named, Write write) {
  if (observe(named.written_generation) == g_process.generation) return;
  const Locked locked;
  if (named.written_generation != g_process.generation && write() != 0)
    publish(named.written_generation, g_process.generation);
}

// Also stores the name that the site refers to, if this recording does not have it yet.
uint64_t site_of(const Lane& lane, uint64_t key) {
  if (key == kExcludedKey) return kTransparentSite;
  if (SpanName::is_key(key)) {
    SpanName& name = SpanName::of(key);
    write_once(name, [&] {
      return g_store.add_text(name.is_case ? Block::Kind::kCaseName : Block::Kind::kSpanName, name.number,
                              name.text);
    });
    return Site::pack(Site::kNamed, name.number);
  }
  Module* module = module_at(key);
  if (module == nullptr) return site_in(nullptr, key);
  if (lane.is_calibration == 0 && module->excludes(key)) return kTransparentSite;
  write_once(*module, [&] {
    Text<260> build_id;
    return g_store.add_text(Block::Kind::kModule, module->number, build_id << module->build_id << ' ',
                            module->path);
  });
  return site_in(module, key);
}

bool tree_has_room(size_t depth) {
  // Each test case starts a tree of its own.
  constexpr uint64_t kRoomPerCase = 128 << 10;
  const uint64_t share =
      std::min(g_store.limit() / 8 + g_process.test_case_count * kRoomPerCase, g_store.limit() / 2);
  // The last of it is kept for shallow paths, so that one explosion does not fold the rest of the run.
  constexpr size_t kShallow = 16;
  return g_store.bytes_of(Block::Kind::kNodes) < (depth < kShallow ? share : share - share / 8);
}

// Folded calls share one context for each calling function.
uint64_t folded_context(uint64_t caller_site, bool caller_is_folded) {
  return path_key(path_key(caller_is_folded, kSiteTag), caller_site);
}

uint64_t context_of_caller(const Node& node) {
  if (node.parent == 0) return 0;
  const Node& parent = node_at(node.parent);
  return (node.flags & Node::kFolded) != 0 ? folded_context(parent.site, (parent.flags & Node::kFolded) != 0)
                                           : parent.context;
}

struct NewNode {
  uint64_t site, context;
  uint32_t parent;
  uint16_t flags;
};

uint32_t find_or_add(Thread& thread, uint64_t path, const NewNode& wanted) {
  if (const KnownPath* known = thread.paths.find(path)) return known->node;
  LaneState& state = lane_of(thread);
  const uint32_t offset = g_store.take(state.nodes, Block::Kind::kNodes, state.offset(), sizeof(Node));
  if (offset == 0) return 0;
  Node& node = node_at(offset);
  node.parent = wanted.parent;
  node.context = wanted.context;
  node.period = 1;
  node.flags = wanted.flags;
  node.min = UINT64_MAX;
  publish(node.site, wanted.site);
  return thread.paths.put(path, {offset}) ? offset : 0;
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

uint32_t fold(Thread& thread, uint32_t caller, uint64_t key, uint64_t site) {
  const NewNode wanted = {site, folded_context(site, true), caller, Node::kFolded};
  const uint64_t context = folded_context(node_at(caller).site, (node_at(caller).flags & Node::kFolded) != 0);
  const uint32_t known = find_by_site(thread, context, site);
  return known != 0 ? known : find_or_add(thread, path_key(context, key), wanted);
}

}  // namespace

uint32_t add_path(Thread& thread, const Frame* caller, uint64_t key) {
  const TracerTime booked(thread, caller);
  const uint64_t site = site_of(*lane_of(thread).lane, key), context = caller->context,
                 path = path_key(context, key);
  if (site == kTransparentSite)
    return remember(thread, path,
                    find_or_add(thread, path_key(context, site | kSiteTag), {site, context, caller->node}));
  if (const uint32_t known = find_by_site(thread, context, site)) return remember(thread, path, known);
  const Frame* recorded = recorded_frame(thread, caller);
  if (recorded != nullptr && ((node_at(recorded->node).flags & Node::kFolded) != 0 ||
                              !tree_has_room(static_cast<size_t>(caller - thread.frames))))
    return remember(thread, path, fold(thread, recorded->node, key, site));
  // In a library, the address may have been another function's on this same path.
  const bool is_ambiguous = g_modules.replacements != 0 && Site::module(site) != 0;
  return find_or_add(thread, path, {site, is_ambiguous ? path_key(path, site) : path, caller->node});
}

uint32_t graft_path(Thread& thread, uint32_t interrupted) {
  const uint64_t path = path_key(kTransparentSite, interrupted);
  return find_or_add(thread, path, {kTransparentSite, path, interrupted});
}

uint64_t key_of_site(uint64_t site) {
  switch (Site::module(site)) {
    case Site::kTransparent:
      return kExcludedKey;
    case Site::kNamed:
      return SpanName::kKeyTag | Site::address(site);
    case Site::kUnknownModule:
      return Site::address(site);
    default:
      return g_modules.all[Site::module(site)]->bias + Site::address(site);
  }
}

void forget_replaced_modules(Thread& thread) {
  LaneState& state = lane_of(thread);
  if (state.module_replacements == g_modules.replacements) return;
  state.module_replacements = g_modules.replacements;
  if (thread.paths.entries == nullptr) return;
  thread.paths.rebuild(thread.paths.mask + 1, [](auto& entry) {
    const Node& node = node_at(entry.value.node);
    entry.key = path_key(is_transparent(node) ? node.context : context_of_caller(node), node.site | kSiteTag);
  });
}

}  // namespace xraykit::runtime
