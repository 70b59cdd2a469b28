// Everything about one function: its figures, callers, callees, and the tests that reach it.

const PANEL_ROWS = 6;

function tallyTable(title, tallies, link, whenEmpty, [timeTitle, explanation] = ["Total", TOTAL_TIME]) {
  const longest = d3.max(tallies, (tally) => tally.total);
  const columns = [
    {title: "Name", classes: "wide", cell: (tally) => link(tally.subject)},
    {title: "Calls", cell: (tally) => (tally.guessed ? "~" : "") + formatCount(tally.calls)},
    {title: timeTitle, explanation, cell: (tally) => timeWithShare(tally.total, longest, tally.estimated)},
  ];
  const rows = sortedBy(tallies, (tally) => tally.total);
  return [
    h("h3", title),
    rows.length
      ? growingTable(PANEL_PART + title.split(" ")[0], columns, rows, PANEL_ROWS)
      : emptyMessage(whenEmpty),
  ];
}

function callsRemark({calls, latency}) {
  const {timed, unfinished} = latency;
  if (latency === NO_LATENCY) return "not from the project";
  if (unfinished) return `${formatCount(unfinished)} never returned`;
  return timed < calls && `${formatCount(timed)} timed`;
}

function functionFigures(row, view) {
  const timeFigure = (label, net, wall, explanation) => [
    label,
    formatEstimate(net, row.estimated),
    [
      formatShare(net, view.total),
      run.measuresCpu && " of CPU",
      wall > 0 && h("div", `wall ${formatEstimate(wall, row.estimated)}`),
    ],
    explanation,
  ];
  return figures([
    ["Calls", formatCount(row.calls), callsRemark(row)],
    timeFigure("Self", row.self, row.wallSelf, SELF_TIME),
    timeFigure("Total", row.total, row.wallTotal, TOTAL_TIME),
    row.wait > 0 && ["Wait", formatDuration(row.wait), null, WAIT_TIME],
  ]);
}

function latencySection(row, view) {
  const bins = view.bins(row);
  if (!bins.length) return null;
  const titles = {min: "Shortest", p50: "Median", p90: "90%", p99: "99%", max: "Longest"};
  const column = ([name, title]) => ({title, classes: "left", cell: () => formatLatency(row, name)});
  const percentiles = drawTable(Object.entries(titles).map(column), [row]);
  return [h("h3", {title: CALL_TIME}, "Wall time per call"), histogram(bins), percentiles];
}

function recordedSections(row, view) {
  const instantiations = row.parts?.map(({fn, calls, total, estimated}) => ({
    subject: fn,
    calls,
    total,
    estimated,
  }));
  return [
    functionFigures(row, view),
    latencySection(row, view),
    instantiations &&
      tallyTable("Instantiations", instantiations, (fn) =>
        functionLink(fn, {group: null, unfold: route.unfold ?? (fn.kind === "library" && 1)}),
      ),
    tallyTable("Callers", view.paths().callers(row.fn), functionLink, "No traced function calls it."),
    tallyTable(
      "Callees",
      view.paths().callees(row.fn),
      functionLink,
      route.unfold ? "It calls no traced function." : "It calls no traced function outside the libraries.",
    ),
  ];
}

function absentSection(fn) {
  if (fn.kind === PATHLESS) return emptyMessage("The time of calls whose paths found no room in the tree.");
  if (fn.kind !== "library" || route.unfold) return emptyMessage("No calls of it were recorded here.");
  return emptyMessage(
    "Its time counts as its callers'. ",
    routeLink("a", {unfold: 1}, {}, "Unfold the libraries"),
    " to see it.",
  );
}

function reachSection(fn) {
  const {visits, count} = run.testsReaching(fn, !route.unfold);
  const link = (test) => testLink(test, {fn: functionKey(fn)});
  // Instantiations call each other, so their totals do not add up.
  const time = fn.members && ["Self", SELF_TIME];
  return (
    count > 0 && [
      tallyTable(`Reached by ${plural(count, "test")}`, visits, link, null, time),
      visits.length < count && h("p.hint", "Those that spend the most time in it are listed."),
    ]
  );
}

/** `view` is null where the scope has no data. */
function functionPanel({id}, view) {
  const fn = run.representatives(!route.unfold, Boolean(route.group))[id];
  const row = view?.rows.find((candidate) => candidate.fn === fn);
  return [
    h(
      "div.card-head",
      h("h2", h("span.name", fn.short)),
      button("Close", () => navigate({fn: null}), "quiet"),
    ),
    fn.name !== fn.short && h("code.whole-name", fn.name),
    fn.file !== "" && h("p.source.hint", h("code", sourcePlace(fn))),
    !view
      ? emptyMessage("This test's own figures are not at hand.")
      : row
        ? recordedSections(row, view)
        : absentSection(fn),
    reachSection(fn),
  ];
}
