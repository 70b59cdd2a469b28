// The flame graph, top-down and bottom-up. A bar is worked out only once it is wide enough to see, as an
// inverted tree can be quadratically larger than the tree itself.

const DEEPEST_BOTTOM_UP = 128;
const NARROWEST_PIXELS = 2;

const emptyBar = (fn, above) => ({
  fn,
  above,
  row: above.row + 1,
  start: 0,
  length: 0,
  self: 0,
  calls: 0,
  nodes: [],
  times: [],
});

/** One bar for `first` and the siblings that follow it. */
function remainder(siblings, first) {
  const last = siblings.at(-1);
  return {
    start: first.start,
    length: last.start + last.length - first.start,
    row: first.row,
    children: [],
    label: plural(siblings.length - siblings.indexOf(first), "smaller function"),
  };
}

class FlameSource {
  #paths;
  #bottomUp;
  #root;

  constructor(paths, bottomUp) {
    this.#paths = paths;
    this.#bottomUp = bottomUp;
    this.length = paths.total[0];
    this.shareOf = bottomUp ? "the time, as their own" : "the time";
    const label = bottomUp ? "own time, then callers" : "all calls";
    this.#root = {start: 0, length: this.length, row: 0, isHeading: true, label, nodes: [0]};
  }

  bars(from, to, pixel) {
    const bars = [this.#root];
    for (const bar of bars) {
      for (const child of (bar.children ??= this.#expand(bar))) {
        if (child.start >= to) break;
        // The widest come first. Without the narrow ones, their time would look like the parent's own.
        const shown = child.length < NARROWEST_PIXELS * pixel ? remainder(bar.children, child) : child;
        if (shown.start + shown.length > from && shown.length > pixel / 2) bars.push(shown);
        if (shown !== child) break;
      }
    }
    return bars;
  }

  // Bottom-up, the rows below the first could be too many to search, so only those along `way` are.
  find(isWanted, way = []) {
    const childrenOf = (bar) => (bar.children ??= this.#expand(bar));
    const bars = [this.#root];
    if (this.#bottomUp) {
      // Folding may have taken a function out of the way.
      const last = way.reduce(
        (bar, key) => childrenOf(bar).find(({fn}) => hasKey(fn, key)) ?? bar,
        this.#root,
      );
      return childrenOf(last).filter(({fn}) => isWanted(fn));
    }
    for (const bar of bars) for (const child of childrenOf(bar)) bars.push(child);
    return bars.filter((bar) => bar.fn && isWanted(bar.fn));
  }

  wayTo(bar) {
    const way = [];
    for (let above = bar.above; this.#bottomUp && above.fn; above = above.above) way.unshift(above.fn);
    return way;
  }

  describe(bar) {
    const share = `${formatEstimate(bar.length, bar.estimated)} (${formatShare(bar.length, this.length)})`;
    if (!bar.fn) return share;
    if (this.#bottomUp) return bar.row === 1 ? `${share} of its own` : `${share} by way of this caller`;
    return `${share}, self ${formatEstimate(bar.self, bar.estimated)}, ${bar.guessed ? "~" : ""}${plural(bar.calls, "call")}`;
  }

  // A bar stands for some nodes of the tree, each with the time that it brings.
  #expand(bar) {
    const paths = this.#paths;
    const byFunction = new Map();
    this.#eachStep(bar, (node, time) => {
      if (time === 0) return;
      const fn = paths.fn[node];
      if (!byFunction.has(fn)) byFunction.set(fn, emptyBar(fn, bar));
      const child = byFunction.get(fn);
      child.length += time;
      child.self += paths.self[node];
      child.calls += paths.calls[node];
      child.guessed ||= paths.guessed[node];
      child.estimated ||= paths.estimated[node] || (this.#bottomUp && bar.estimated);
      child.nodes.push(node);
      child.times.push(time);
    });
    bar.nodes = bar.times = null;
    const children = [...byFunction.values()].sort((a, b) => b.length - a.length);
    let start = bar.start;
    for (const child of children) {
      child.start = start;
      start += child.length;
    }
    return children;
  }

  #eachStep(bar, visit) {
    const {size, self, total, parent, firstChild, nextSibling} = this.#paths;
    if (!this.#bottomUp) {
      for (const node of bar.nodes) {
        for (let child = firstChild[node]; child; child = nextSibling[child]) visit(child, total[child]);
      }
    } else if (bar === this.#root) {
      for (let node = 1; node < size; node++) visit(node, self[node]);
    } else if (bar.row < DEEPEST_BOTTOM_UP) {
      bar.nodes.forEach((node, i) => parent[node] && visit(parent[node], bar.times[i]));
    }
  }
}

// Until the reader chooses, waits are shown for a test that mostly waited. Elsewhere idle threads would fill the graph.
const showsWaits = (test) =>
  route.waits ? route.waits === "1" : Boolean(test) && test.wait_ns > busyTime(test);

function flameControls(test) {
  const direction = (label, up) => {
    const onchange = () => navigate({up: up && 1, zoom: null, bar: null, top: null});
    return h(
      "label",
      h("input", {
        type: "radio",
        id: `up-${up}`,
        name: "direction",
        checked: Boolean(route.up) === up,
        onchange,
      }),
      label,
    );
  };
  const toggle = (id, checked, label, title, valueOf) => {
    const onchange = ({target}) => navigate({[id]: valueOf(target.checked)});
    return h(
      "label.switch",
      {title},
      h("input", {type: "checkbox", role: "switch", id, checked, onchange}),
      label,
    );
  };
  return [
    run.measuresCpu &&
      toggle("waits", showsWaits(test), "Waits", "Add the time asleep or blocked to the CPU time", Number),
    toggle(
      "recursion",
      !route.recursion,
      "Merge recursion",
      "Show a function that calls itself as one bar",
      (merged) => !merged && 1,
    ),
    h(
      "div.segments",
      {role: "radiogroup", "aria-label": "Direction"},
      direction("Top-down", false),
      direction("Bottom-up", true),
    ),
  ];
}

function flameGraph(view, maxHeight, test) {
  const source = new FlameSource(view.paths(!route.recursion, showsWaits(test)), Boolean(route.up));
  if (source.length === 0)
    return card("Flame graph", flameControls(test), emptyMessage("No time was recorded."));
  return new BarChart("Flame graph", source, view, maxHeight, flameControls(test)).element;
}
