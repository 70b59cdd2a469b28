// The first view of the run, and of a test. What went wrong comes first.

const sideBySide = (...cards) => h("div.columns", cards);

function tracingFigures(tests, view) {
  const sum = (name) => d3.sum(tests, (test) => test[name]);
  return [
    ["Calls", formatCount(sum("calls")), view && `in ${plural(view.functionCount, "function")}`],
    ["Tracing", formatShare(sum("overhead_ns"), sum("traced_ns")), "of traced time, estimated"],
  ];
}

function verdictCounts() {
  const label = (test) =>
    wentWrong(test) ? "failed" : test.status === "unknown" ? "without verdict" : test.status;
  return d3
    .groups(sortedBy(run.tests, severity), label)
    .map(([text, tests], index) => [
      index > 0 && ", ",
      h("span", {class: text === "failed" && text}, `${formatCount(tests.length)} ${text}`),
    ]);
}

function runOverview(view) {
  const untraced = run.tests.filter((test) => !test.traced && test.status !== "skipped").length;
  const testTime = d3.sum(run.tests, (test) => test.duration_ns);
  const notes = notesCard(run.notes);
  const notesExplainAll = view.rows.length === 0;
  return [
    stoppedCards(run.tests.filter((test) => test.stopped)),
    notesExplainAll && notes,
    h(
      "section.card",
      figures([
        ["Tests", formatCount(run.tests.length), verdictCounts()],
        [
          "Test time",
          formatDuration(testTime),
          untraced ? `${plural(untraced, "test")} left no trace` : "summed over tests",
        ],
        ...tracingFigures(run.tests, view),
        ...(run.build ? [["Build", formatDuration(run.build.duration_ns), "wall time"]] : []),
      ]),
    ),
    h("div.columns.uneven", slowestTestsCard(), hottestFunctionsCard(view)),
    !notesExplainAll && flameGraph(view, briefChartHeight),
    run.build && buildCard(run.build),
    sideBySide(!notesExplainAll && notes, filesCard(null)),
  ];
}

function testOverview(view, test) {
  const stack = test.stacks.length > 0 && stoppedCard(test);
  return [
    test.stopped && stack,
    h(
      "section.card",
      figures([
        ["Time", formatDuration(test.duration_ns), test.case_of && `a case of ${test.case_of}`],
        ["Processes", formatCount(test.processes.length), view && plural(view.threads.length, "thread")],
        ...(test.traced ? tracingFigures([test], view) : []),
      ]),
    ),
    view ? [timeline(test, view, briefChartHeight), hottestFunctionsCard(view)] : missingDetail(test),
    !test.stopped && stack,
    sideBySide(
      test.processes.length > 0 && processesCard(test.processes),
      notesCard(test.notes),
      test.traced && filesCard(test),
    ),
  ];
}

function missingDetail(test) {
  return h(
    "section.card",
    test.traced
      ? emptyMessage(
          "This test's detail is in ",
          h("code", `${test.directory}/page.js`),
          ". Keep the report's folder beside this page to see it.",
        )
      : emptyMessage("This test left no trace."),
  );
}
