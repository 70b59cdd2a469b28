// What scope_data.cpp says of one test or of all, as the switches show it.

const NO_LATENCY = {timed: 0, unfinished: 0, min: 0, p50: 0, p90: 0, p99: 0, max: 0, firstBin: 0, bins: 0};

class Scope {
  #data;
  #latencies = [];
  #views = new Map();

  constructor(data) {
    this.#data = data;
    this.allFunctions = data.latency.rows.function;
    let firstBin = 0;
    for (const latency of rowsOf(data.latency.rows)) {
      latency.firstBin = firstBin;
      latency.max += latency.p99 += latency.p90 += latency.p50 += latency.min;
      firstBin += latency.bins;
      this.#latencies[latency.function] = latency;
    }
  }

  view(folded, grouped) {
    const key = `${folded} ${grouped}`;
    if (!this.#views.has(key)) {
      const data = folded ? this.#data.folded : this.#data.whole;
      this.#views.set(
        key,
        new ScopeView(this, data, this.#data.threads, run.representatives(folded, grouped), folded),
      );
    }
    return this.#views.get(key);
  }

  latency(id) {
    return this.#latencies[id];
  }

  /** `[duration, calls]` in rising order, over all the functions of `latencies`. */
  bins(latencies) {
    const {step, calls} = this.#data.latency.bins;
    const bins = [];
    for (const {firstBin, bins: count} of latencies) {
      for (let i = firstBin, bucket = 0; i < firstBin + count; i++)
        bins.push([run.bucketMidpoints[(bucket += step[i])], calls[i]]);
    }
    return bins.sort((a, b) => a[0] - b[0]);
  }
}

/** `rows` has one `{fn, calls, self, total, latency, ...}` for each function. Self and total are CPU times. */
class ScopeView {
  #scope;
  #data;
  #paths = [];

  constructor(scope, data, threads, representatives, isFolded) {
    this.#scope = scope;
    this.#data = data;
    this.threads = threads;
    this.timeline = data.timeline;
    this.representatives = representatives;
    const rows = rowsOf(data.rows);
    for (const row of rows) {
      row.fn = run.functions[row.function];
      // A library function that folding leaves has only some of its calls here, and its latencies are of all.
      row.latency = isFolded && row.fn.kind === "library" ? NO_LATENCY : scope.latency(row.function);
    }
    this.rows = this.#group(rows);
    this.total = d3.sum(rows, (row) => row.self);
    this.allFunctions = scope.allFunctions;
  }

  paths(mergeRecursion = false, withWaits = false) {
    const {paths, pathless} = this.#data;
    return (this.#paths[2 * withWaits + mergeRecursion] ??= new CallPaths(
      paths,
      pathless,
      this.representatives,
      mergeRecursion,
      withWaits,
    ));
  }

  bins(row) {
    return this.#scope.bins((row.parts ?? [row]).map((part) => part.latency));
  }

  #group(rows) {
    if (!rows.some((row) => this.representatives[row.function].members)) return rows;
    const paths = this.paths();
    const totals = paths.tally((node) => paths.fn[node].members && paths.fn[node]);
    return [...groupedBy(rows, (row) => this.representatives[row.function])].map(([fn, parts]) => {
      if (!fn.members) return parts[0];
      const sum = (name) => d3.sum(parts, (part) => part[name]);
      // Pathless calls are missing from the tree, but the group takes no less than any member.
      const total = Math.max(
        totals.get(fn)?.total ?? 0,
        sum("self"),
        d3.max(parts, (part) => part.total),
      );
      return {
        fn,
        parts,
        total,
        calls: sum("calls"),
        self: sum("self"),
        wait: sum("wait"),
        wallSelf: sum("wallSelf"),
        estimated: sum("estimated"),
        latency: this.#joinLatencies(parts.map((part) => part.latency)),
      };
    });
  }

  // As Histogram::percentile does. Storing each group's figures for each setting of the switches would make every
  // test's data larger, for a view that few open.
  #joinLatencies(latencies) {
    if (latencies.length === 1 || latencies[0] === NO_LATENCY) return latencies[0];
    const measured = latencies.filter((latency) => latency.max > 0);
    const min = d3.min(measured, (latency) => latency.min) ?? 0;
    const max = d3.max(measured, (latency) => latency.max) ?? 0;
    const bins = this.#scope.bins(latencies);
    const ranks = runningSums(bins.map(([, calls]) => calls));
    const percentile = (percent) => {
      const bin = bins[d3.bisectRight(ranks, Math.floor((ranks.at(-1) * percent) / 100))];
      return Math.min(max, Math.max(min, bin?.[0] ?? 0));
    };
    return {
      min,
      max,
      p50: percentile(50),
      p90: percentile(90),
      p99: percentile(99),
      timed: d3.sum(latencies, (latency) => latency.timed),
      unfinished: d3.sum(latencies, (latency) => latency.unfinished),
    };
  }
}

/** Loads a test's scope, or with no test the sum of all. Null if its data is missing. */
const loadScope = (() => {
  let sum = null;
  let latest = {test: null, scope: null};
  const scopeOf = (data) => data && new Scope(data);
  return (test) => {
    if (!test) return (sum ??= unpack("sum").then(scopeOf));
    if (latest.test !== test)
      latest = {test, scope: test.traced ? unpackTest(test.directory).then(scopeOf) : null};
    return latest.scope;
  };
})();
