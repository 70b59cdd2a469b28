// Why a test failed. The sentences and stacks come ready from explain/json.cpp.

const SHOWN_FAILURES = 3;
const SHOWN_THREADS = 4;
const SHOWN_LAST_CALLS = 6;

function sourceLines(frame, failure) {
  const file = !frame.first_line && failure.sources.find(({file}) => file === frame.file);
  const near = file ? file.lines.filter(({line}) => Math.abs(line - frame.line) <= 2) : [];
  const row = ({line, text}) =>
    h(line === frame.line ? "mark" : "span", `${String(line).padStart(5)}  ${text}\n`);
  return near.some(({line}) => line === frame.line) && h("pre.source-lines", near.map(row));
}

function frameLine(frame) {
  const fn = run.functionOfFrame(frame);
  const name = route.full ? frame.function : frame.name;
  return h(
    "div.frame",
    fn ? functionLink(fn) : h("span.name", {title: frame.function}, nameParts(name)),
    frame.times > 1 && hint(`× ${formatCount(frame.times)}`),
    frame.inlined && hint("inlined"),
    h("span.place", {title: frame.file}, frame.place),
  );
}

/** Splits frames into runs: each is one frame, or consecutive library frames that are to be folded. */
function foldedRuns(frames) {
  // The library call that the project made says what the test was doing, so it shows.
  const called = frames.findIndex((frame) => !frame.library) - 1;
  const folds = (index) => !route.unfold && index !== called && frames[index]?.library;
  const runs = [];
  frames.forEach((frame, index) =>
    folds(index) && folds(index - 1) ? runs.at(-1).push(frame) : runs.push([frame]),
  );
  return runs;
}

function stackList(name, frames, failure) {
  const own = frames.find((frame) => !frame.library);
  const item = (part) =>
    part.length === 1
      ? h("li", {class: part[0] === own && "own-frame"}, frameLine(part[0]), sourceLines(part[0], failure))
      : h(
          "li",
          lazyDetails(`${name}.${part[0].level}`, plural(part.length, "library call"), () =>
            part.map(frameLine),
          ),
        );
  return (
    frames.length > 0 && h("ol.stack", {"aria-label": "Calls, innermost first"}, foldedRuns(frames).map(item))
  );
}

function lastCallsList(name, calls, shown) {
  const list = (part) =>
    h(
      "ol.last-calls",
      part.map(({text}) => h("li", h("code", text))),
    );
  const earlier = calls.slice(0, calls.length - Math.min(calls.length, shown));
  const title = shown ? plural(earlier.length, "earlier line") : "Last calls, oldest first";
  return (
    calls.length > 0 && [
      shown > 0 && h("h3", "Last calls, oldest first"),
      earlier.length > 0 && lazyDetails(`${name}.calls`, title, () => list(earlier)),
      shown > 0 && list(calls.slice(earlier.length)),
    ]
  );
}

function findingSection(name, finding, failure) {
  const isThread = finding.kind === "thread";
  const sentence = isThread
    ? `In ${finding.place}: ${finding.text}`
    : `It ${finding.text}${finding.place && `, in ${finding.place}`}`;
  return h(
    "div.finding",
    h(isThread ? "p" : "p.cause", sentence),
    finding.details.map((detail) => h("p.detail", detail)),
    stackList(name, finding.stack, failure),
    finding.thrown_at.length > 0 && [
      h("h3", "Thrown in"),
      stackList(`${name}.thrown`, finding.thrown_at, failure),
    ],
    lastCallsList(name, finding.last_calls, isThread ? 0 : SHOWN_LAST_CALLS),
  );
}

function historySection({text, differences}) {
  const item = (difference) => h("li", difference.text, " ", hint(difference.support));
  return h(
    "div.finding",
    h("p.cause", `It is ${text}`),
    differences.length > 0 && h("ol.notes", differences.map(item)),
  );
}

function failureCard(failure) {
  const test = run.tests.find(({directory}) => directory === failure.directory);
  const name = `f${run.failures.tests.indexOf(failure)}`;
  const section = (finding) =>
    findingSection(`${name}.${failure.findings.indexOf(finding)}`, finding, failure);
  // All the threads of a deadlock are part of the answer.
  const deadlocked = failure.findings.flatMap(({kind, tids}) => (kind === "deadlock" ? tids : []));
  const isShown = (finding, index) =>
    index === 0 || (!finding.aside && (index <= SHOWN_THREADS || deadlocked.includes(finding.tids[0])));
  const rest = failure.findings.filter((finding, index) => !isShown(finding, index));
  const element = card(
    [verdict(test), testLink(test)],
    hint(formatDuration(test.duration_ns)),
    failure.findings.filter(isShown).map(section),
    rest.length > 0 &&
      lazyDetails(name, plural(rest.length, "more thread or process", "more threads and processes"), () =>
        rest.map(section),
      ),
    failure.history && historySection(failure.history),
  );
  element.classList.add("stopped");
  return element;
}

function failureCards() {
  const {tests, left_out} = run.failures;
  const rest = tests.slice(SHOWN_FAILURES);
  const beyond = left_out > 0 && h("p.hint", `For ${plural(left_out, "more test")}, run xraykit explain.`);
  return [
    tests.slice(0, SHOWN_FAILURES).map(failureCard),
    rest.length > 0 &&
      lazyDetails("failures", `${plural(rest.length + left_out, "more test")} went wrong`, () => [
        rest.map(failureCard),
        beyond,
      ]),
  ];
}

/** For a test with rounds, its first failure. For a binary, those of its cases. */
function failureCardsOf(test) {
  const isItsOwn = ({name}) => name === test.ownName || name.startsWith(`${test.ownName}/`);
  const own = run.failures.tests.filter(
    (failure) => failure.directory === test.directory || (wentWrong(test) && isItsOwn(failure)),
  );
  if (own.length === 0 && wentWrong(test) && run.failures.left_out > 0)
    return h(
      "section.card",
      emptyMessage("Too many tests failed to explain them all here. Run xraykit explain."),
    );
  return own.slice(0, SHOWN_FAILURES).map(failureCard);
}
