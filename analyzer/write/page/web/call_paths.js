// A call tree in flat arrays. Node 0 is the root, parents come before their children, and siblings may be
// of one function (from several threads, or grouped). Nothing here recurses, so any depth works.

class CallPaths {
  /** With `mergeRecursion`, a call of a function by itself stands beside its caller, not below it. */
  constructor(paths, pathless, representatives, mergeRecursion, withWaits) {
    const size = paths.up.length + 1;
    this.size = size;
    this.fn = new Array(size).fill(null);
    this.parent = new Int32Array(size);
    this.firstChild = new Int32Array(size);
    this.nextSibling = new Int32Array(size);
    this.calls = new Float64Array(size);
    this.self = new Float64Array(size);
    this.total = new Float64Array(size);
    this.guessed = [0, ...paths.guessed];
    this.estimated = [0, ...paths.estimated];
    this.calls.set(paths.calls, 1);
    this.self.set(withWaits ? paths.self.map((cpu, i) => cpu + paths.wait[i]) : paths.self, 1);
    for (let node = 1; node < size; node++) {
      const caller = paths.up[node - 1] && node - paths.up[node - 1];
      this.fn[node] = representatives[paths.function[node - 1]];
      this.parent[node] = mergeRecursion && this.fn[caller] === this.fn[node] ? this.parent[caller] : caller;
    }
    for (let node = size - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.nextSibling[node] = this.firstChild[parent];
      this.firstChild[parent] = node;
      this.total[node] += this.self[node];
      this.total[parent] += this.total[node];
    }
    // Calls that found no room in the tree, known only by caller and callee.
    this.pathless = rowsOf(pathless).map((edge) => ({
      ...edge,
      caller: representatives[edge.caller],
      callee: representatives[edge.callee],
    }));
  }

  /**
   * Tallies each node under `subjectOf(node)`, unless that is null. Time counts only for the outermost
   * nodes of a subject, so recursion counts once.
   */
  tally(subjectOf) {
    const tallies = new Map();
    const outermost = new Map();
    for (let node = this.firstChild[0]; node;) {
      const subject = subjectOf(node);
      if (subject) {
        if (!outermost.get(subject)) outermost.set(subject, node);
        const total = outermost.get(subject) === node ? this.total[node] : 0;
        addCalls(tallies, subject, this.calls[node], total, this.guessed[node], this.estimated[node]);
      }
      let next = this.firstChild[node];
      for (; !next && node; node = this.parent[node]) {
        const left = subjectOf(node);
        if (left && outermost.get(left) === node) outermost.set(left, 0);
        next = this.nextSibling[node];
      }
      node = next;
    }
    return tallies;
  }

  callers(fn) {
    return this.#neighbours((caller, callee) => callee === fn && caller);
  }

  callees(fn) {
    return this.#neighbours((caller, callee) => caller === fn && callee.kind !== PATHLESS && callee);
  }

  #neighbours(otherEnd) {
    const tallies = this.tally((node) => otherEnd(this.fn[this.parent[node]], this.fn[node]));
    for (const {caller, callee, calls, total} of this.pathless) {
      const other = otherEnd(caller, callee);
      if (other) addCalls(tallies, other, calls, total);
    }
    return [...tallies.values()];
  }
}
