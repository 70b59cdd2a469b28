#include "runtime/recorder/paths.h"

#include <algorithm>

#include "runtime/core/modules.h"
#include "runtime/core/process.h"
#include "runtime/core/spans.h"

namespace xraykit::runtime {
namespace {

// A path node's context is its offset. Folded calls share one context for each calling function: the offset
// of some node of that function, plus one. The lowest contexts hold other things in the same table.
constexpr uint32_t kTreeCallers = 2, kFoldedCallers = 3, kGrafts = 4;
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
uint64_t site_of(uint64_t key) {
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
  if (module->excludes(key)) return kTransparentSite;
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

uint32_t add_node(Thread& thread, uint64_t site, uint32_t parent, uint8_t flags) {
  LaneState& state = lane_of(thread);
  const uint32_t offset = g_store.take(state.nodes, Block::Kind::kNodes, state.offset(), sizeof(Node));
  if (offset == 0) return 0;
  Node& node = node_at(offset);
  node.parent = parent;
  node.context = offset;
  node.period = 1;
  node.flags = flags;
  node.min = UINT64_MAX;
  publish(node.site, site);
  return offset;
}

template <typename Make>
uint32_t find_or_put(Thread& thread, uint64_t key, uint32_t context, Make make) {
  if (const uint32_t* known = thread.paths.find(key, context)) return *known;
  const uint32_t node = make();
  return node != 0 && thread.paths.put(key, context, node) ? node : 0;
}

uint32_t shared_context(Thread& thread, uint32_t node, uint32_t group) {
  return find_or_put(thread, node_at(node).site | kSiteTag, group, [node] { return node; }) + 1;
}

// The node of a library that was closed and has been loaded again.
uint32_t revive(Thread& thread, uint64_t site, uint32_t context) {
  const uint32_t* node = g_modules.replacements != 0 ? thread.paths.find(site | kSiteTag, context) : nullptr;
  return node != nullptr ? *node : 0;
}

uint32_t add_folded(Thread& thread, uint64_t site, uint32_t context) {
  if (const uint32_t revived = revive(thread, site, context)) return revived;
  const uint32_t node = add_node(thread, site, context - 1, Node::kFolded);
  if (node != 0) node_at(node).context = shared_context(thread, node, kFoldedCallers);
  return node;
}

}  // namespace

uint32_t add_path(Thread& thread, const Frame* caller, uint64_t key) {
  const TracerTime booked(thread, caller);
  const uint64_t site = site_of(key);
  const uint32_t context = caller->context;
  const Frame* recorded = recorded_frame(thread, caller);
  if (site == kTransparentSite) {
    const uint32_t node = find_or_put(thread, kExcludedKey, context, [&] {
      const uint32_t added = add_node(thread, site, caller->node, 0);
      if (added != 0) node_at(added).context = context;
      return added;
    });
    return find_or_put(thread, key, context, [node] { return node; });
  }
  if (recorded != nullptr && (node_at(recorded->node).flags & Node::kFolded) != 0)
    return find_or_put(thread, key, context, [&] { return add_folded(thread, site, context); });
  if (const uint32_t revived = revive(thread, site, context))
    return find_or_put(thread, key, context, [revived] { return revived; });
  if (recorded == nullptr || tree_has_room(static_cast<size_t>(caller - thread.frames)))
    return find_or_put(thread, key, context, [&] { return add_node(thread, site, caller->node, 0); });

  const uint32_t shared = shared_context(thread, recorded->node, kTreeCallers);
  const uint32_t node = find_or_put(thread, key, shared, [&] { return add_folded(thread, site, shared); });
  if (node != 0 && thread.paths.size < kMostShortcuts) thread.paths.put(key, context, node);
  return node;
}

uint32_t graft_path(Thread& thread, uint32_t interrupted) {
  return find_or_put(thread, interrupted | kSiteTag, kGrafts,
                     [&] { return add_node(thread, kTransparentSite, interrupted, 0); });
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
    if ((entry.key & (kSiteTag | SpanName::kKeyTag)) != 0 || entry.key == kExcludedKey) return;
    const uint64_t site = node_at(entry.value).site;
    if (site == kTransparentSite)
      entry.key = 0;
    else if (site != site_in(module_at(entry.key), entry.key))
      entry.key = site | kSiteTag;
  });
}

}  // namespace xraykit::runtime
