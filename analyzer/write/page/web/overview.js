// The first view of the run, and of a test. What went wrong comes first.

const BRIEF_ROWS = 8;
const columns = (...cards) => h("div.columns", null, cards);

function tracingFigures(tests, view) {
  const sum = (name) => d3.sum(tests, (test) => test[name]);
  return [
    ["Calls", formatCount(sum("calls")), view && `in ${plural(view.functionCount, "function")}`],
    ["Tracing", formatShare(sum("overhead_ns"), sum("traced_ns")), "of traced time, estimated"],
  ];
}

function verdictCounts() {
  const counts = d3.rollups(sortedBy(run.tests, severity), (tests) => tests, (test) => (wentWrong(test) ? "failed" : verdictText(test)));
  return counts.map(([text, tests], index) =>
    [index > 0 && ", ", h("span", {class: text === "failed" && text}, `${formatCount(tests.length)} ${text === "no verdict" ? "without verdict" : text}`)]);
}

function runOverview(view) {
  const untraced = run.tests.filter((test) => !test.traced && test.status !== "skipped").length;
  const testTime = d3.sum(run.tests, (test) => test.duration_ns);
  const notes = notesCard(run.notes);
  const notesExplainAll = view.rows.length === 0;
  return [
    stoppedCards(run.tests.filter((test) => test.stopped)),
    notesExplainAll && notes,
    h("section.card", null, figures([
      ["Tests", formatCount(run.tests.length), verdictCounts()],
      ["Test time", formatDuration(testTime), untraced ? `${plural(untraced, "test")} left no trace` : "summed over tests"],
      ...tracingFigures(run.tests, view),
      ...(run.build ? [["Build", formatDuration(run.build.duration_ns), "wall time"]] : []),
    ])),
    columns(slowestTestsCard(BRIEF_ROWS), hottestFunctionsCard(view, BRIEF_ROWS)),
    !notesExplainAll && card("Flame graph", null, flameGraph(view, briefChartHeight)),
    run.build && buildCard(run.build),
    columns(!notesExplainAll && notes, filesCard(null)),
  ];
}

function testOverview(view, test) {
  const stack = test.stacks.length > 0 && stoppedCard(test);
  return [
    test.stopped && stack,
    h("section.card", null, figures([
      ["Time", formatDuration(test.duration_ns), test.case_of && `a case of ${test.case_of}`],
      ...(test.traced ? tracingFigures([test], view) : []),
    ])),
    view ? [card("Timeline", null, timeline(test, view, briefChartHeight)), hottestFunctionsCard(view, BRIEF_ROWS)] : missingDetail(test),
    !test.stopped && stack,
    columns(test.processes.length > 0 && processesCard(test.processes), notesCard(test.notes), test.traced && filesCard(test)),
  ];
}

function missingDetail(test) {
  return h("section.card", null, test.traced
    ? emptyMessage("This test's detail is in ", h("code", null, `${test.directory}/page.js`), ". Keep the report's folder beside this page to see it.")
    : emptyMessage("This test left no trace."));
}
