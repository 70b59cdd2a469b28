// The waits that held tests up.

const SHORTEST_WAIT = 1e6;

function waitsCard(tests) {
  const all = tests.flatMap((test) =>
    (test.waits ?? []).map(({kind, wait_ns}, i) => ({
      test,
      kind,
      wait_ns,
      fn: run.functions[test.waitsIn[i]],
    })),
  );
  const rows = [...groupedBy(all, ({fn, kind}) => `${fn.id} ${kind}`)]
    .map(([, waits]) => ({
      ...greatestBy(waits, (wait) => wait.wait_ns),
      others: waits.length - 1,
      total: d3.sum(waits, (wait) => wait.wait_ns),
    }))
    .filter((row) => row.total >= SHORTEST_WAIT);
  const longest = d3.max(rows, (row) => row.total);
  const inTests = ({test, others}) => [testLink(test), others > 0 && hint(`and ${formatCount(others)} more`)];
  const columns = [
    {title: "Function", classes: "wide", cell: ({fn}) => [functionLink(fn), hint(shortPlace(fn))]},
    {title: "Kind", classes: "left", cell: ({kind}) => kind},
    ...(tests.length > 1 ? [{title: "Test", classes: "wide minor", cell: inTests}] : []),
    {title: "Time", cell: ({total}) => timeWithShare(total, longest)},
  ];
  const title = `Waits that held ${tests.length > 1 ? "tests" : "the test"} up`;
  return (
    rows.length > 0 &&
    card(
      title,
      null,
      growingTable(
        "waits",
        columns,
        sortedBy(rows, (row) => row.total),
        BRIEF_ROWS,
      ),
    )
  );
}
