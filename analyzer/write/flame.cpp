#include <algorithm>

#include "support/text.h"
#include "write/stacks.h"

namespace xraykit {
namespace {

// The format has no quoting, so a name gives up its semicolons.
std::vector<std::string> frame_names(const FunctionTable& functions) {
  std::vector<std::string> names(functions.size());
  for (FunctionId id = 0; id < names.size(); ++id) {
    names[id] = printable(functions[id].name);
    std::ranges::replace(names[id], ';', ':');
    names[id] += ';';
  }
  return names;
}

}  // namespace

void write_flame(const Profile& profile, const FlameStyle& style, Output& out) {
  const std::vector<std::string> names = frame_names(profile.functions);
  const bool collapsed = style.layout == FlameStyle::Layout::kCollapsed;
  for (const Thread& thread : profile.threads) {
    const CallTree& tree = thread.tree;
    const std::vector<uint64_t> self = tree.self_times();
    std::string path =
        style.layout == FlameStyle::Layout::kXRayByThread ? fmt::format("thread_{};", thread.tid) : "";
    tree.walk(
        [&](NodeId id) {
          path += names[tree[id].function];
          const uint64_t value = style.counts ? tree[id].stats.count : self[id];
          if (collapsed && value == 0) return;
          out.write({path.data(), path.size() - (collapsed ? 1 : 0)});
          out.print(" {}\n", value);
        },
        [&](NodeId id) { path.resize(path.size() - names[tree[id].function].size()); });
  }
}

}  // namespace xraykit
