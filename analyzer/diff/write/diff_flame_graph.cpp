// A frame is as wide as the longer of its two times, so that what vanished shows as well as what grew.
// Its colour tells how its own time changed: red for more, blue for less.
#include <algorithm>
#include <cmath>

#include "analysis/library_folding.h"
#include "diff/write/writers.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr double kWidth = 1200, kMargin = 10, kHeader = 52, kRowHeight = 18, kCharacterWidth = 7.3;
constexpr double kNarrowestFrame = 0.5;
constexpr uint32_t kMostRows = 200;

struct Frame {
  Figure calls, self, total;
  uint64_t width = 0;
  uint64_t left = 0;
  uint32_t depth = 0;
};

// Both runs' paths in one tree, with a frame for each node.
struct PairedTree {
  PairedTree(const Comparison& comparison, const ViewOptions& view)
      : matched(match_functions(comparison.before.functions, comparison.after.functions)) {
    add_side(comparison.after, matched.new_ids, view, &Figure::after);
    add_side(comparison.before, matched.old_ids, view, &Figure::before);
    add_up();
    place();
  }

  void add_side(const Profile& profile, std::span<const FunctionId> ids, const ViewOptions& view,
                uint64_t Figure::* side) {
    const CallTree& whole = profile.threads.front().tree;
    const CallTree shown = view.unfold ? whole : fold_library(whole, library_functions(profile.functions));
    const std::vector<NodeId> places = tree.merge(shown, ids);
    const std::vector<uint64_t> self = shown.self_times();
    frames.resize(tree.size());
    for (NodeId id = 1; id < shown.size(); ++id) {
      frames[places[id]].calls.*side += shown[id].stats.count;
      frames[places[id]].self.*side += shown[id].stats.net(self[id]);
    }
  }

  void add_up() {
    for (NodeId id = tree.size(); id-- > 1;) {
      Frame& frame = frames[id];
      Frame& parent = frames[tree[id].parent];
      frame.total = frame.total + frame.self;
      frame.width += std::max(frame.self.before, frame.self.after);
      parent.total = parent.total + frame.total;
      parent.width += frame.width;
    }
  }

  void place() {
    std::vector<uint64_t> used(tree.size());
    for (NodeId id = 1; id < tree.size(); ++id) {
      const NodeId parent = tree[id].parent;
      frames[id].depth = frames[parent].depth + 1;
      frames[id].left = frames[parent].left + std::exchange(used[parent], used[parent] + frames[id].width);
    }
  }

  MatchedFunctions matched;
  CallTree tree;
  std::vector<Frame> frames;
};

std::string colour_of(const Frame& frame, double largest_growth) {
  const double strength = largest_growth == 0 ? 0 : std::sqrt(std::abs(frame.self.growth()) / largest_growth);
  const long full = std::lround(228 + 22 * strength), faded = std::lround(228 - 130 * strength);
  return frame.self.growth() > 0 ? fmt::format("rgb({0},{1},{1})", full, faded)
                                 : fmt::format("rgb({0},{1},{2})", faded, (faded + full) / 2, full);
}

std::string tooltip_of(const Function& function, const Frame& frame) {
  return fmt::format("{}\ncalls: {} to {}\nnet self time: {} to {}\nwith callees: {} to {}",
                     html_text(printable(function.name)), human_count(frame.calls.before),
                     human_count(frame.calls.after), human_duration(frame.self.before),
                     human_duration(frame.self.after), human_duration(frame.total.before),
                     human_duration(frame.total.after));
}

}  // namespace

void write_diff_flame_graph(const Comparison& comparison, const ViewOptions& view, Output& out) {
  const PairedTree paired(comparison, view);
  const double scale =
      (kWidth - 2 * kMargin) / static_cast<double>(std::max<uint64_t>(paired.frames.front().width, 1));
  std::vector<NodeId> drawn;
  uint32_t rows = 0;
  double largest_growth = static_cast<double>(comparison.gate.floor.time) / 10;  // Keeps mere noise pale.
  for (NodeId id = 1; id < paired.frames.size(); ++id) {
    const Frame& frame = paired.frames[id];
    if (static_cast<double>(frame.width) * scale < kNarrowestFrame || frame.depth > kMostRows) continue;
    drawn.push_back(id);
    rows = std::max(rows, frame.depth);
    largest_growth = std::max(largest_growth, std::abs(frame.self.growth()));
  }

  out.print(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" font-family="monospace" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="{2}" y="22" font-size="16" font-weight="bold">Net time: {3} to {4}</text>
<text x="{2}" y="41">Red frames take more time of their own, blue ones less. Width is the longer of the two times.{5}</text>
)",
      kWidth, kHeader + rows * kRowHeight + kMargin, kMargin,
      human_duration(paired.frames.front().total.before), human_duration(paired.frames.front().total.after),
      rows == kMostRows ? fmt::format(" Cut at depth {}.", kMostRows) : "");
  for (const NodeId id : drawn) {
    const Frame& frame = paired.frames[id];
    const Function& function = *paired.matched.functions[paired.tree[id].function];
    const double width = static_cast<double>(frame.width) * scale;
    // A nested <svg> clips its label.
    out.print(
        R"(<svg x="{:.1f}" y="{}" width="{:.1f}" height="{}"><title>{}</title><rect width="100%" height="100%" fill="{}" stroke="white"/>)",
        kMargin + static_cast<double>(frame.left) * scale, kHeader + (frame.depth - 1) * kRowHeight, width,
        kRowHeight, tooltip_of(function, frame), colour_of(frame, largest_growth));
    if (width > 3 * kCharacterWidth)
      out.print(R"(<text x="3" y="13">{}</text>)", html_text(display_name(function, view)));
    out.write("</svg>\n");
  }
  out.write("</svg>\n");
}

}  // namespace xraykit
