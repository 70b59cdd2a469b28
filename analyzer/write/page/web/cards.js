// The small cards of an overview: notes, processes, the build and files.

const noteText = ({count, text}) => (count ? `${formatCount(count)} ${text}` : text);

function notesCard(notes) {
  const item = (note) => h("li", null, noteText(note),
    note.lower_bound && [" ", h("strong", null, "Counts are lower bounds.")]);
  const [first, rest] = [notes.slice(0, 20), notes.slice(20)];
  return card("Estimated or dropped", null,
    h("ul.notes", null, first.map(item), h("li.muted", null,
      "Self and total times leave out the tracer's estimated cost. A time marked ~ comes from a sample of the calls.")),
    rest.length > 0 && lazyDetails(plural(rest.length, "more note"), () => h("ul.notes", null, rest.map(item))));
}

const ENDINGS = {exit: "exited", exec: "ran another program", abrupt: "ended abruptly", running: "still running"};

function processesCard(processes) {
  return card("Processes", null, growingTable([
    {title: "Program", classes: "wide", cell: ({name, arguments: words}) => [h("span.name", null, name), words && hint(words)]},
    {title: "PID", cell: ({pid}) => pid},
    {title: "Time", cell: ({start_ns, end_ns}) => formatDuration(Math.max(0, end_ns - start_ns))},
    {title: "Ending", cell: ({ending}) => ENDINGS[ending] ?? "unknown"},
  ], processes, 8));
}

function buildCard({duration_ns, busy_ns, slowest, trace}) {
  return card("Build", trace && h("a", {href: trace, download: ""}, trace),
    h("p", null, `It took ${formatDuration(duration_ns)}, with ${formatDuration(busy_ns)} of work over all jobs.`),
    slowest.length > 0 && growingTable([
      {title: "Slowest steps", classes: "wide", cell: ({name}) => h("span.name", {title: name}, name)},
      {title: "Time", cell: (step) => withShare(formatDuration(step.duration_ns), step.duration_ns, slowest[0].duration_ns)},
    ], slowest, 8));
}

const TEST_FILES = [
  ["trace.json.gz", "the timeline, for Perfetto or speedscope"],
  ["time-trace.json", "long spans and totals, as LLVM writes them"],
  ["account.txt", "the function table"],
  ["account.json", "the same, for scripts"],
  ["stacks.txt", "the call paths"],
];
const RUN_FILES = [["summary.txt", "what was printed after the tests"], ["summary.json", "every test and function, for scripts"]];

function fileLink(test, name, text = name) {
  return h("a", {href: test ? `${test.directory}/${name}` : name, download: name.endsWith(".gz") && ""}, text);
}

function filesCard(test) {
  return card("Files", null,
    h("dl.files", null, (test ? TEST_FILES : RUN_FILES).map(([name, purpose]) =>
      [h("dt", null, fileLink(test, name)), h("dd", null, purpose)])),
    h("p.hint", null, test ? "To explore the timeline in Perfetto, save trace.json.gz, go to "
                           : "Each test has a trace, linked from the list of tests. To explore one in Perfetto, save it, go to ",
      h("a", {href: "https://ui.perfetto.dev", target: "_blank", rel: "noreferrer"}, "ui.perfetto.dev"),
      " and choose “Open trace file”."));
}
