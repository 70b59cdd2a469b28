// The table of tests, whole and in brief.

const severity = (test) => (wentWrong(test) ? 3 : ["passed", "skipped", "unknown"].indexOf(test.status));

function testColumns() {
  const slowest = d3.max(run.tests, (test) => test.duration_ns);
  return {
    name: {
      title: "Test",
      classes: "wide",
      rising: true,
      key: (test) => test.name.toLowerCase(),
      cell: testLink,
    },
    verdict: {title: "Verdict", classes: "left", key: severity, cell: verdict},
    time: {
      title: "Time",
      explanation: "Wall time",
      key: (test) => test.duration_ns,
      cell: (test) => timeWithShare(test.duration_ns, slowest),
    },
    calls: {
      title: "Calls",
      key: (test) => test.calls,
      cell: (test) => (test.traced ? formatCount(test.calls) : "–"),
    },
    overhead: {
      title: "Tracing",
      classes: "minor",
      explanation: "The tracer's estimated share of the traced time",
      key: (test) => test.overhead_ns / (test.traced_ns || 1),
      cell: (test) => (test.traced ? formatShare(test.overhead_ns, test.traced_ns) : "–"),
    },
    trace: {title: "Trace", cell: (test) => (test.traced ? fileLink(test, "trace.json.gz") : hint("none"))},
  };
}

const testTableState = {query: "", sortBy: "Time", rising: false};

function testTable() {
  return searchableTable({
    noun: "test",
    columns: Object.values(testColumns()),
    rows: run.tests,
    textOf: (test) => `${test.name} ${verdictText(test)}`,
    state: testTableState,
  });
}

function slowestTestsCard() {
  const {name, verdict, time} = testColumns();
  const byTime = sortedBy(run.tests, time.key);
  const failed = new Set(byTime.filter(wentWrong).slice(0, BRIEF_ROWS / 2));
  const shown = [...new Set([...failed, ...byTime.slice(0, BRIEF_ROWS)])].slice(0, BRIEF_ROWS);
  return card(
    failed.size ? "Failed and slowest tests" : "Slowest tests",
    h("a", {href: hrefWith({view: "tests", fn: null})}, `All ${formatCount(run.tests.length)}`),
    shown.length ? drawTable([name, verdict, time], shown) : emptyMessage("No tests ran."),
  );
}
