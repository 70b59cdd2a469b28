// The flame graph, top-down and bottom-up. A bar is worked out only once it is wide enough to see, as an
// inverted tree can be quadratically larger than the tree itself.

const DEEPEST_BOTTOM_UP = 128;
const NARROWEST_PIXELS = 2;

const emptyBar = (fn, row) => ({fn, row, start: 0, length: 0, self: 0, calls: 0, nodes: [], times: []});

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

  describe(bar) {
    const share = `${formatDuration(bar.length)} (${formatShare(bar.length, this.length)})`;
    if (!bar.fn) return share;
    if (this.#bottomUp) return bar.row === 1 ? `${share} of its own` : `${share} by way of this caller`;
    return `${share}, self ${formatDuration(bar.self)}, ${bar.guessed ? "~" : ""}${plural(bar.calls, "call")}`;
  }

  // A bar stands for some nodes of the tree, each with the time that it brings.
  #expand(bar) {
    const paths = this.#paths;
    const byFunction = new Map();
    this.#eachStep(bar, (node, time) => {
      if (time === 0) return;
      const fn = paths.fn[node];
      if (!byFunction.has(fn)) byFunction.set(fn, emptyBar(fn, bar.row + 1));
      const child = byFunction.get(fn);
      child.length += time;
      child.self += paths.self[node];
      child.calls += paths.calls[node];
      child.guessed ||= paths.guessed[node];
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

// Until `withWaits` is chosen, waits are shown for a test that mostly waited. Elsewhere idle threads would fill the graph.
const flameState = {bottomUp: false, mergeRecursion: true, withWaits: null};
const showsWaits = (test) => flameState.withWaits ?? (Boolean(test) && test.wait_ns > busyTime(test));

function flameControls(test, onChange) {
  const change = (changes) => {
    Object.assign(flameState, changes);
    onChange();
  };
  const direction = (label, bottomUp) => {
    const checked = flameState.bottomUp === bottomUp;
    const onchange = () => change({bottomUp});
    return h("label", h("input", {type: "radio", name: "direction", checked, onchange}), label);
  };
  const directions = [direction("Top-down", false), direction("Bottom-up", true)];
  const toggle = (name, checked, label, title) => {
    const onchange = ({target}) => change({[name]: target.checked});
    return h(
      "label.switch",
      {title},
      h("input", {type: "checkbox", role: "switch", checked, onchange}),
      label,
    );
  };
  return [
    run.measuresCpu &&
      toggle("withWaits", showsWaits(test), "Waits", "Add the time asleep or blocked to the CPU time"),
    toggle(
      "mergeRecursion",
      flameState.mergeRecursion,
      "Merge recursion",
      "Show a function that calls itself as one bar",
    ),
    h("div.segments", {role: "radiogroup", "aria-label": "Direction"}, directions),
  ];
}

function flameGraph(view, maxHeight, test) {
  if (view.total === 0) return card("Flame graph", null, emptyMessage("No time was recorded."));
  const source = () =>
    new FlameSource(view.paths(flameState.mergeRecursion, showsWaits(test)), flameState.bottomUp);
  const controls = flameControls(test, () => chart.show(source()));
  const chart = new BarChart("Flame graph", source(), maxHeight, controls);
  return chart.element;
}
