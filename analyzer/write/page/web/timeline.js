// A test's calls against time, with a lane for each thread.

class TimelineSource {
  #bars = [];
  hasAxis = true;
  shareOf = "the time, in the calls that the timeline kept";

  constructor(test, view) {
    const spansByThread = groupedBy(rowsOf(view.timeline.spans), (span) => span.thread);
    const lanes = view.threads
      .map((thread, index) =>
        this.#lane(test, thread, view.timeline.marks[index], spansByThread.get(index) ?? [], view),
      )
      .filter(({events}) => events.length > 0);
    // Processes in the order in which they began. In each, the main thread, then the others likewise.
    this.lanes = lanes.sort(
      (a, b) => a.process.start_ns - b.process.start_ns || b.isMain - a.isMain || a.start - b.start,
    );
    // Time counts from the first event: a test case may begin long after its process.
    const events = lanes.flatMap((lane) => lane.events);
    const origin = d3.min(events, (bar) => bar.start);
    for (const bar of events) bar.start -= origin;
    this.length = d3.max(events, (bar) => bar.start + bar.length) ?? 0;
    this.#layOut();
  }

  #lane(test, thread, marks, spans, view) {
    const process = test.processes[thread.process];
    const events = [
      ...marks.map(({time, name}) => ({start: time, length: 0, depth: 0, isMark: true, label: name})),
      ...spans.map((span) => ({
        start: span.start,
        length: span.duration,
        depth: span.depth + (marks.length > 0),
        fn: view.representatives[span.function],
        isOpen: span.open,
      })),
    ];
    const heading = {start: 0, isHeading: true, title: threadLabel(test, thread), name: `lane${thread.tid}`};
    return {
      heading,
      events,
      process,
      isMain: thread.tid === process.pid,
      start: d3.min(events, (bar) => bar.start),
    };
  }

  #layOut() {
    let row = 0;
    this.#bars = this.lanes.flatMap(({heading, events}) => {
      const shown = isOpen(heading.name) ? [] : events;
      Object.assign(heading, {
        row: row++,
        length: this.length,
        label: `${shown.length ? "▾" : "▸"} ${heading.title}`,
      });
      for (const bar of shown) bar.row = row + bar.depth;
      row += (d3.max(shown, (bar) => bar.depth) ?? -1) + 1;
      return [heading, ...shown];
    });
  }

  toggle(heading) {
    rememberOpen(heading.name, !isOpen(heading.name));
    this.#layOut();
  }

  uncover(bar) {
    const {heading} = this.lanes.find(({events}) => events.includes(bar));
    const wasShut = isOpen(heading.name);
    if (wasShut) this.toggle(heading);
    return wasShut;
  }

  find(isWanted) {
    return this.lanes.flatMap(({events}) => events.filter((bar) => bar.fn && isWanted(bar.fn)));
  }

  // Of the bars that are too narrow to tell apart, one in each pixel is kept, so bursts of calls still show.
  bars(from, to, pixel) {
    const coveredTo = [];
    return this.#bars.filter((bar) => {
      if (bar.start > to || bar.start + bar.length < from) return false;
      if (bar.length < pixel && bar.start < coveredTo[bar.row] && !bar.isOpen) return false;
      coveredTo[bar.row] = bar.start + pixel;
      return true;
    });
  }

  describe(bar) {
    if (bar.isHeading) return "click or press Enter to shut or open";
    const start = formatMoment(bar.start, Math.max(1, Math.min(bar.length || 1000, bar.start) / 100));
    if (!bar.fn) return `mark at ${start}`;
    return `${formatDuration(bar.length)}, from ${start}${bar.isOpen ? ", and never returned" : ""}`;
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
    source.lanes.length > 1 ? `Timeline of ${plural(source.lanes.length, "thread")}` : "Timeline",
    source,
    view,
    maxHeight,
  );
  element.append(...notes.map((note) => h("p.hint", note)));
  return element;
}
