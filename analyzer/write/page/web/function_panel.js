// Everything about one function: its figures, callers, callees, and the tests that reach it.

const PANEL_ROWS = 6;

function tallyTable(title, tallies, link, whenEmpty) {
  const longest = d3.max(tallies, (tally) => tally.total);
  return [h("h3", null, title), !tallies.length ? emptyMessage(whenEmpty) : growingTable([
    {title: "Name", classes: "wide", cell: (tally) => link(tally.subject)},
    {title: "Calls", cell: (tally) => formatCount(tally.calls)},
    {title: "Total", explanation: TOTAL_TIME, cell: (tally) => withShare(formatDuration(tally.total), tally.total, longest)},
  ], sortedBy(tallies, (tally) => tally.total), PANEL_ROWS)];
}

function functionFigures(row, view) {
  const {timed, unfinished} = row.latency;
  const wall = (time) => time !== undefined && `. Wall time: ${formatDuration(time)}`;
  const callsRemark = unfinished ? `${formatCount(unfinished)} never returned` : timed < row.calls ? `${formatCount(timed)} timed` : null;
  return figures([
    ["Calls", formatCount(row.calls), callsRemark],
    ["Self", formatEstimate(row.self, row.estimated), formatShare(row.self, view.total), SELF_TIME + (wall(row.wallSelf) || "")],
    ["Total", formatEstimate(row.total, row.estimated), formatShare(row.total, view.total), TOTAL_TIME + (wall(row.wallTotal) || "")],
  ]);
}

function latencySection(row, view) {
  const bins = view.bins(row);
  const points = [["Shortest", "min"], ["Median", "p50"], ["90%", "p90"], ["99%", "p99"], ["Longest", "max"]];
  return bins.length > 0 && [h("h3", {title: CALL_TIME}, "Time per call"), histogram(bins),
    drawTable(points.map(([title, name]) => ({title, classes: "left", cell: () => formatLatency(row, name)})), [row])];
}

function recordedSections(row, view) {
  const instantiations = row.parts?.map(({fn, calls, total}) => ({subject: fn, calls, total}));
  return [
    functionFigures(row, view),
    latencySection(row, view),
    instantiations && tallyTable("Instantiations", instantiations, (fn) => functionLink(fn, {group: null})),
    tallyTable("Callers", view.paths.callers(row.fn), functionLink, "No traced function calls it."),
    tallyTable("Callees", view.paths.callees(row.fn), functionLink,
               route.unfold ? "It calls no traced function." : "It calls no traced function outside the libraries."),
  ];
}

function absentSection(fn) {
  if (fn.kind === "folded") return emptyMessage("The time of calls whose paths found no room in the tree.");
  if (fn.kind !== "library" || route.unfold) return emptyMessage("No calls of it were recorded here.");
  return emptyMessage("Its time counts as its callers'. ", h("a", {href: hrefWith({unfold: 1})}, "Unfold the libraries"), " to see it.");
}

function reachSection(fn) {
  const {visits, count, complete} = run.testsReaching(fn);
  const title = `Reached by ${fn.members && !complete ? "at least " : ""}${plural(count, "test")}`;
  return count > 0 && [tallyTable(title, visits, (test) => testLink(test, {fn: fn.id})),
                       !complete && h("p.hint", null, "Those that spend the most time in it are listed.")];
}

/** `view` is null where the scope has no data. */
function functionPanel(id, view) {
  const fn = run.representatives(Boolean(route.group))[id];
  const row = view?.rows.find((candidate) => candidate.fn === fn);
  return [
    h("div.card-head", null, h("h2", null, h("span.name", null, fn.short)),
      h("button.quiet", {type: "button", title: "Escape", onclick: () => navigate({fn: null})}, "Close")),
    fn.name !== fn.short && h("code.whole-name", null, fn.name),
    fn.file !== "" && h("p.source.hint", null, h("code", null, sourcePlace(fn))),
    row ? recordedSections(row, view) : absentSection(fn),
    reachSection(fn),
  ];
}
