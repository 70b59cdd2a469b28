// The small cards of an overview: notes, processes, the build and files.

const noteText = ({count, text}) => (count ? `${formatCount(count)} ${text}` : text);

const SHOWN_NOTES = 20;

function notesCard(notes) {
  const item = (note) =>
    h("li", noteText(note), note.lower_bound && [" ", h("strong", "Counts are lower bounds.")]);
  const [first, rest] = [notes.slice(0, SHOWN_NOTES), notes.slice(SHOWN_NOTES)];
  const always = "Self and total times leave out waits and the tracer's estimated cost. ~ marks an estimate.";
  const more =
    rest.length > 0 &&
    lazyDetails("notes", plural(rest.length, "more note"), () => h("ul.notes", rest.map(item)));
  return card("Estimated or dropped", null, h("ul.notes", first.map(item), h("li.muted", always)), more);
}

const ENDINGS = {
  exit: "exited",
  exec: "ran another program",
  abrupt: "ended abruptly",
  running: "still running",
};

function endingText({ending, signal, exit_code}) {
  return signal ?? (exit_code ? `exited with ${exit_code}` : (ENDINGS[ending] ?? "unknown"));
}

function processesCard(processes) {
  const program = ({name, arguments: words}) => [h("span.name", name), words && hint(words)];
  const columns = [
    {title: "Program", classes: "wide", cell: program},
    {title: "PID", cell: ({pid}) => pid},
    {title: "Time", cell: ({start_ns, end_ns}) => formatDuration(Math.max(0, end_ns - start_ns))},
    {title: "Ending", cell: endingText},
  ];
  return card("Processes", null, growingTable("processes", columns, processes, BRIEF_ROWS));
}

function buildCard({duration_ns, busy_ns, slowest, headers = [], templates = [], trace}) {
  const table = (title, rows) => {
    const columns = [
      {title, classes: "wide", cell: ({name}) => h("span.name", {title: name}, pathParts(name))},
      {title: "Time", cell: (row) => timeWithShare(row.duration_ns, rows[0].duration_ns)},
    ];
    return rows.length > 0 && growingTable(title.split(" ")[1], columns, rows, BRIEF_ROWS);
  };
  return card(
    "Build",
    trace && fileLink(null, trace),
    h("p", `It took ${formatDuration(duration_ns)}, with ${formatDuration(busy_ns)} of work over all jobs.`),
    h(
      "div.columns",
      table("Slowest steps", slowest),
      table("Costliest headers", headers),
      table("Costliest templates", templates),
    ),
  );
}

function pathParts(path) {
  const own = path.lastIndexOf("/") + 1;
  return own > 0 ? [h("span.scope", path.slice(0, own)), h("span.own", path.slice(own))] : nameParts(path);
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
  if (!hasFolder) return hint(name);
  if (!test) return h("a", {href: name, download: name.endsWith(".gz") && name}, name);
  const saved = `${test.directory.split("/").at(-1)}.${name}`;
  // From a disk, browsers ignore the name that a link asks for. So the trace is there under that name too.
  const file = name === "trace.json.gz" && location.protocol === "file:" ? saved : name;
  return h("a", {href: `${test.directory}/${file}`, download: name.endsWith(".gz") && saved}, name);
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
  const files = h(
    "dl.files",
    (test ? TEST_FILES.filter(([name]) => test.hasAccount || name !== "account.json") : RUN_FILES).map(entry),
  );
  if (!hasFolder)
    return card("Files", null, h("p.hint", "The report's other files are not beside this page."));
  return card("Files", null, files, h("p.hint", lead, perfetto, " and choose “Open trace file”."));
}
