// The first view of the run, and of a test. What went wrong comes first.

const sideBySide = (...cards) => h("div.columns", cards);

function tracingFigures(tests, view) {
  const sum = (name) => d3.sum(tests, (test) => test[name]);
  return [
    ["Calls", formatCount(sum("calls")), view && `in ${plural(view.allFunctions.length, "function")}`],
    ...(run.measuresCpu
      ? [
          [
            "CPU time",
            formatDuration(sum("cpu_ns")),
            sum("wait_ns") ? `and ${formatDuration(sum("wait_ns"))} held up` : "and never held up",
          ],
        ]
      : []),
    ["Tracing", tracerShare(tests), `of ${run.measuresCpu ? "CPU" : "traced"} time, estimated`],
  ];
}

function verdictFigure(title, tests) {
  const label = (test) =>
    wentWrong(test) ? "failed" : test.status === "unknown" ? "without verdict" : test.status;
  const counts = [...groupedBy(sortedBy(tests, severity), label)].map(([text, {length}], index) => [
    index > 0 && ", ",
    h("span", {class: text === "failed" && text}, `${formatCount(length)} ${text}`),
  ]);
  return [title, formatCount(tests.length), counts];
}

function runFigures(view) {
  // A test counts once, by the worst of the rounds that its runner went by.
  const decisive = [...groupedBy(run.tests, (test) => test.ownName)].map(([, rounds]) =>
    greatestBy(rounds, (test) => (test.retried ? -2 : severity(test))),
  );
  const tests = decisive.filter((test) => !test.case_of);
  const cases = decisive.filter((test) => test.case_of);
  const untraced = tests.filter((test) => !test.processes.length && test.status !== "skipped").length;
  const time = formatDuration(d3.sum(run.tests, (test) => test.duration_ns));
  return figures([
    verdictFigure("Tests", tests),
    cases.length > 0 && verdictFigure("Cases", cases),
    ["Test time", time, untraced ? `${plural(untraced, "test")} left no trace` : "summed over tests"],
    ...tracingFigures(run.tests, view),
    run.build && ["Build", formatDuration(run.build.duration_ns), "wall time"],
  ]);
}

function runOverview(view) {
  const notes = notesCard(run.notes);
  const hasCalls = view.rows.length > 0; // If not, the notes say why, and come first.
  return [
    failureCards(),
    !hasCalls && notes,
    h("section.card", runFigures(view)),
    h("div.columns.uneven", slowestTestsCard(), hottestFunctionsCard(view)),
    waitsCard(run.tests),
    hasCalls && flameGraph(view, briefChartHeight),
    run.build && buildCard(run.build),
    sideBySide(hasCalls && notes, filesCard(null)),
  ];
}

function testOverview(view, test) {
  return [
    failureCardsOf(test),
    h(
      "section.card",
      figures([
        ["Time", formatEstimate(test.duration_ns, test.isRough), test.case_of && `a case of ${test.case_of}`],
        ["Processes", formatCount(test.processes.length), view && plural(view.threads.length, "thread")],
        ...(test.traced ? tracingFigures([test], view) : []),
      ]),
    ),
    view ? [timeline(test, view, briefChartHeight), hottestFunctionsCard(view)] : missingDetail(test),
    waitsCard([test]),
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
