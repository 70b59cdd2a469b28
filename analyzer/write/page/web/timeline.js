// A test's calls against time, with a lane for each thread.

class TimelineSource {
  #bars = [];
  hasAxis = true;
  lanes = 0;

  constructor(test, view) {
    const spansByThread = groupedBy(rowsOf(view.timeline.spans), (span) => span.thread);
    let row = 0;
    view.threads.forEach((thread, index) => {
      const spans = spansByThread.get(index) ?? [];
      const marks = view.timeline.marks[index];
      if (spans.length || marks.length)
        row = this.#addLane(row, threadLabel(test, thread), marks, spans, view);
    });
    // Time counts from the first event: a test case may begin long after its process.
    const events = this.#bars.filter((bar) => !bar.isHeading);
    const origin = d3.min(events, (bar) => bar.start);
    for (const bar of events) bar.start -= origin;
    this.length = d3.max(events, (bar) => bar.start + bar.length) ?? 0;
    for (const bar of this.#bars) if (bar.isHeading) bar.length = this.length;
  }

  /** Returns the first row below the lane. */
  #addLane(row, label, marks, spans, view) {
    this.lanes++;
    this.#bars.push({start: 0, length: 0, row: row++, isHeading: true, label});
    for (const {time, name} of marks)
      this.#bars.push({start: time, length: 0, row, isMark: true, label: name});
    if (marks.length) row++;
    for (const {start, duration, depth, function: id} of spans) {
      this.#bars.push({start, length: duration, row: row + depth, fn: view.representatives[id]});
    }
    return row + (d3.max(spans, (span) => span.depth) ?? -1) + 1;
  }

  // Of the bars that are too narrow to tell apart, one in each pixel is kept, so bursts of calls still show.
  bars(from, to, pixel) {
    const coveredTo = [];
    return this.#bars.filter((bar) => {
      if (bar.start > to || bar.start + bar.length < from) return false;
      if (bar.length < pixel && bar.start < coveredTo[bar.row]) return false;
      coveredTo[bar.row] = bar.start + pixel;
      return true;
    });
  }

  describe(bar) {
    if (bar.isHeading) return "";
    return `${bar.fn ? `${formatDuration(bar.length)}, from` : "mark at"} ${formatDuration(bar.start)}`;
  }
}

function timeline(test, view, maxHeight) {
  const source = new TimelineSource(test, view);
  if (source.length === 0) return card("Timeline", null, emptyMessage("This test has no timeline."));
  const {leftOut} = view.timeline;
  const notes = test.notes.filter(({key}) => key.startsWith("timeline")).map(noteText);
  if (leftOut > 0)
    notes.unshift(`${plural(leftOut, "shorter call")} left out here; trace.json.gz holds more`);
  const {element} = new BarChart(
    source.lanes > 1 ? `Timeline of ${plural(source.lanes, "thread")}` : "Timeline",
    source,
    maxHeight,
  );
  element.append(...notes.map((note) => h("p.hint", note)));
  return element;
}
