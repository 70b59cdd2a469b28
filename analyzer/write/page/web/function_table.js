// The table of functions, whole and in brief.

const SELF_TIME = "CPU time in the function itself, less the tracer's estimated cost";
const WAIT_TIME = "Time that the function itself was asleep or blocked, summed over threads";
const TOTAL_TIME =
  "CPU time in the function and its callees, less the tracer's estimated cost. Recursion counts once";
const CALL_TIME = "Wall time of one call, callees and the tracer's cost included";

function formatLatency(row, name) {
  const {timed, max} = row.latency;
  return timed || max ? formatEstimate(row.latency[name], timed + row.latency.unfinished < row.calls) : "–";
}

function functionColumns(view) {
  const hottest = d3.max(view.rows, (row) => row.self);
  const latency = (title, name, classes) => ({
    title,
    classes,
    explanation: CALL_TIME,
    key: (row) => row.latency[name],
    cell: (row) => formatLatency(row, name),
  });
  const remark = ({fn, parts}) =>
    hint(parts?.length > 1 ? plural(parts.length, "instantiation") : shortPlace(fn));
  return {
    name: {
      title: "Function",
      classes: "wide",
      rising: true,
      key: (row) => displayName(row.fn),
      cell: (row) => [functionLink(row.fn), remark(row)],
    },
    calls: {
      title: "Calls",
      key: (row) => row.calls,
      cell: (row) => (row.calls ? formatCount(row.calls) : "–"),
    },
    self: {
      title: "Self",
      explanation: SELF_TIME,
      key: (row) => row.self,
      cell: (row) => timeWithShare(row.self, hottest, row.estimated),
    },
    share: {
      title: "Share",
      explanation: "Self time as a share of all",
      key: (row) => row.self,
      cell: (row) => formatShare(row.self, view.total),
    },
    total: {
      title: "Total",
      explanation: TOTAL_TIME,
      key: (row) => row.total,
      cell: (row) => formatEstimate(row.total, row.estimated),
    },
    wait: {
      title: "Wait",
      explanation: WAIT_TIME,
      key: (row) => row.wait,
      cell: (row) => (row.wait ? formatDuration(row.wait) : "–"),
    },
    median: latency("Median", "p50"),
    p99: latency("99%", "p99", "minor"),
    max: latency("Longest", "max", "minor"),
    distribution: {
      title: "Distribution",
      classes: "minor",
      explanation: "Calls by duration, on a logarithmic scale",
      cell: (row) => smallHistogram(view.bins(row)),
    },
  };
}

/** Says so if the search would find library functions that are folded away. */
function foldedMatches(view) {
  if (route.unfold || !route.q) return null;
  const matches = functionMatcher(route.q);
  const shown = new Set(view.rows.flatMap((row) => (row.parts ?? [row]).map((part) => part.function)));
  const hidden = view.allFunctions.filter((id) => !shown.has(id) && matches(run.functions[id]));
  const link = routeLink("a", {unfold: 1}, {}, "Unfold the libraries");
  return hidden.length > 0 && [` Folding hides ${plural(hidden.length, "matching function")}. `, link];
}

function functionTable(view) {
  return searchableTable({
    noun: "function",
    columns: Object.values(functionColumns(view)),
    rows: view.rows,
    matcherOf(query) {
      const matches = functionMatcher(query);
      return (row) => matches(row.fn);
    },
    sort: "-Self",
    whenNone: () => foldedMatches(view),
  });
}

function hottestFunctionsCard(view) {
  const {name, calls, self} = functionColumns(view);
  return card(
    "Hottest functions",
    routeLink("a", {view: "functions", fn: null}, {}, `All ${formatCount(view.rows.length)}`),
    view.rows.length
      ? drawTable(
          [name, calls, {...self, title: run.measuresCpu ? "CPU time" : self.title}],
          sortedBy(view.rows, self.key).slice(0, BRIEF_ROWS),
        )
      : emptyMessage("No calls were recorded."),
  );
}
