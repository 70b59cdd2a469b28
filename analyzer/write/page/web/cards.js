// The small cards of an overview: notes, processes, the build and files.

const noteText = ({count, text}) => (count ? `${formatCount(count)} ${text}` : text);

const SHOWN_NOTES = 20;

function notesCard(notes) {
  const item = (note) =>
    h("li", noteText(note), note.lower_bound && [" ", h("strong", "Counts are lower bounds.")]);
  const [first, rest] = [notes.slice(0, SHOWN_NOTES), notes.slice(SHOWN_NOTES)];
  const always = "Self and total times leave out waits and the tracer's estimated cost. ~ marks an estimate.";
  const more =
    rest.length > 0 && lazyDetails(plural(rest.length, "more note"), () => h("ul.notes", rest.map(item)));
  return card("Estimated or dropped", null, h("ul.notes", first.map(item), h("li.muted", always)), more);
}

const ENDINGS = {
  exit: "exited",
  exec: "ran another program",
  abrupt: "ended abruptly",
  running: "still running",
};

function processesCard(processes) {
  const program = ({name, arguments: words}) => [h("span.name", name), words && hint(words)];
  const columns = [
    {title: "Program", classes: "wide", cell: program},
    {title: "PID", cell: ({pid}) => pid},
    {title: "Time", cell: ({start_ns, end_ns}) => formatDuration(Math.max(0, end_ns - start_ns))},
    {title: "Ending", cell: ({ending}) => ENDINGS[ending] ?? "unknown"},
  ];
  return card("Processes", null, growingTable(columns, processes, BRIEF_ROWS));
}

function buildCard({duration_ns, busy_ns, slowest, trace}) {
  const columns = [
    {title: "Slowest steps", classes: "wide", cell: ({name}) => h("span.name", {title: name}, name)},
    {title: "Time", cell: (step) => timeWithShare(step.duration_ns, slowest[0].duration_ns)},
  ];
  return card(
    "Build",
    trace && fileLink(null, trace),
    h("p", `It took ${formatDuration(duration_ns)}, with ${formatDuration(busy_ns)} of work over all jobs.`),
    slowest.length > 0 && growingTable(columns, slowest, BRIEF_ROWS),
  );
}

const TEST_FILES = [
  ["trace.json.gz", "the timeline, for Perfetto or speedscope"],
  ["time-trace.json", "long spans and totals, as LLVM writes them"],
  ["account.txt", "the function table"],
  ["account.json", "the same, for scripts"],
  ["stacks.txt", "the call paths"],
];
const RUN_FILES = [
  ["summary.txt", "what was printed after the tests"],
  ["summary.json", "every test and function, for scripts"],
];

function fileLink(test, name) {
  return h(
    "a",
    {href: test ? `${test.directory}/${name}` : name, download: name.endsWith(".gz") && ""},
    name,
  );
}

function filesCard(test) {
  const entry = ([name, purpose]) => [h("dt", fileLink(test, name)), h("dd", purpose)];
  const lead = test
    ? "To explore the timeline in Perfetto, save trace.json.gz, go to "
    : "Each test has a trace, linked from the list of tests. To explore one in Perfetto, save it, go to ";
  const perfetto = h(
    "a",
    {href: "https://ui.perfetto.dev", target: "_blank", rel: "noreferrer"},
    "ui.perfetto.dev",
  );
  const files = h("dl.files", (test ? TEST_FILES : RUN_FILES).map(entry));
  return card("Files", null, files, h("p.hint", lead, perfetto, " and choose “Open trace file”."));
}
