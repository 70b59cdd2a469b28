// The table of tests, whole and in brief.

const severity = (test) => (wentWrong(test) ? 3 : ["passed", "skipped", "unknown"].indexOf(test.status));

// A report of 0.1.0 does not tell CPU time from waiting.
const busyTime = (test) => (test.cpu_ns ?? test.traced_ns - test.overhead_ns) + test.overhead_ns;
const tracerShare = (tests) =>
  formatShare(
    d3.sum(tests, (test) => test.overhead_ns),
    d3.sum(tests, busyTime),
  );

/** What made up at least a fifth of the time that is known, as in the summary. */
function spentOn(test) {
  const [busy, waited] = [busyTime(test), test.wait_ns];
  const words = [busy * 4 > waited && "computed", waited * 4 > busy && "waited"];
  return words.filter(Boolean).join(" and ") || "–";
}

const timeColumn = (title, name, explanation) => ({
  title,
  explanation,
  classes: "minor",
  key: (test) => test[name] ?? 0,
  cell: (test) => (test[name] ? formatDuration(test[name]) : "–"),
});

function testColumns() {
  const slowest = d3.max(run.tests, (test) => test.duration_ns);
  return {
    name: {title: "Test", classes: "wide", rising: true, key: (test) => test.name, cell: testLink},
    verdict: {title: "Verdict", classes: "left", key: severity, cell: verdict},
    time: {
      title: "Time",
      explanation: "Wall time",
      key: (test) => test.duration_ns,
      cell: (test) => timeWithShare(test.duration_ns, slowest, test.isRough),
    },
    cpu: timeColumn("CPU", "cpu_ns", "Time on a processor, over all threads, less the tracer's"),
    wait: timeColumn("Wait", "wait_ns", "Time that the test was held up, asleep or blocked"),
    calls: {
      title: "Calls",
      key: (test) => test.calls,
      cell: (test) => (test.traced ? formatCount(test.calls) : "–"),
    },
    overhead: {
      title: "Tracing",
      classes: "minor",
      explanation: "The tracer's estimated share of the CPU time",
      key: (test) => test.overhead_ns / (busyTime(test) || 1),
      cell: (test) => (test.traced ? tracerShare([test]) : "–"),
    },
    trace: {title: "Trace", cell: (test) => (test.traced ? fileLink(test, "trace.json.gz") : hint("none"))},
  };
}

function testTable() {
  return searchableTable({
    noun: "test",
    columns: Object.values(testColumns()),
    rows: run.tests,
    matcherOf(query) {
      const matches = matcher(query);
      return (test) =>
        matches(
          `${test.name} ${verdictText(test)} ${wentWrong(test) ? "failed" : ""} ${test.flaky ? "flaky" : ""}`,
        );
    },
    sort: "-Time",
  });
}

function slowestTestsCard() {
  const {name, verdict, time} = testColumns();
  const spent = {title: "Mostly", classes: "left minor", cell: spentOn};
  const byTime = sortedBy(run.tests, time.key);
  const failed = new Set(byTime.filter(wentWrong).slice(0, BRIEF_ROWS / 2));
  const shown = [...new Set([...failed, ...byTime.slice(0, BRIEF_ROWS)])].slice(0, BRIEF_ROWS);
  return card(
    failed.size ? "Failed and slowest tests" : "Slowest tests",
    routeLink("a", {view: "tests", fn: null}, {}, `All ${formatCount(run.tests.length)}`),
    shown.length
      ? drawTable([name, verdict, time, ...(run.measuresCpu ? [spent] : [])], shown)
      : emptyMessage("No tests ran."),
  );
}
