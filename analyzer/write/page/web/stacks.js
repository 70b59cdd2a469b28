// Where a crashed or hung test stopped.

const SHOWN_STOPPED_TESTS = 3;

function frameLine(tag, frame) {
  const fn = run.functions[frame.function];
  const place = frame.line
    ? `${fn.file}:${frame.line}`
    : sourcePlace(fn) + (fn.line ? " (its first line)" : "");
  return h(
    `${tag}.frame`,
    functionLink(fn),
    frame.repeats > 1 && hint(`× ${formatCount(frame.repeats)}`),
    h("span.place", {title: place}, place),
    h("span.took", {title: "How long the call had been open"}, formatDuration(frame.duration)),
  );
}

/** Splits frames into runs: each is one frame, or consecutive library frames that are to be folded. */
function foldedRuns(frames) {
  // The innermost frame says what the test was doing, so it shows even when it is a library's.
  const folds = (index) =>
    !route.unfold && index > 0 && run.functions[frames[index].function].kind === "library";
  const runs = [];
  frames.forEach((frame, index) =>
    folds(index) && folds(index - 1) ? runs.at(-1).push(frame) : runs.push([frame]),
  );
  return runs;
}

function foldedLine(frames) {
  if (frames.length === 1) return frameLine("li", frames[0]);
  const lines = () => frames.map((frame) => frameLine("div", frame));
  return h("li", lazyDetails(plural(frames.length, "library call"), lines));
}

function stackList(stack) {
  const lines = foldedRuns(rowsOf(stack.frames)).map(foldedLine);
  return h(
    "ol.stack",
    {"aria-label": "Open calls, innermost first"},
    lines,
    stack.leftOut > 0 && h("li.frame", hint(`and ${plural(stack.leftOut, "outer call")}`)),
  );
}

function stoppedCard(test) {
  const [last, ...others] = test.stacks;
  const ending = test.processes[last.process].ending === "running" ? "is still in" : "stopped in";
  const overhead =
    test.timed_out &&
    test.overhead_ns > 0 &&
    ` The tracer's estimated share of its CPU time is ${tracerShare([test])}.`;
  const element = card(
    [verdict(test), testLink(test)],
    hint(formatDuration(test.duration_ns)),
    h("p.hint", `${threadLabel(test, last)}, ${ending} these calls, innermost first.`, overhead),
    stackList(last),
    others.map((stack) => lazyDetails(threadLabel(test, stack), () => stackList(stack))),
    test.stacksLeftOut > 0 && h("p.hint", `${plural(test.stacksLeftOut, "more thread")} had open calls.`),
  );
  element.classList.toggle("stopped", test.stopped);
  return element;
}

function stoppedCards(tests) {
  const rest = tests.slice(SHOWN_STOPPED_TESTS);
  return [
    tests.slice(0, SHOWN_STOPPED_TESTS).map(stoppedCard),
    rest.length > 0 &&
      lazyDetails(`${plural(rest.length, "more test")} stopped abruptly`, () => rest.map(stoppedCard)),
  ];
}
