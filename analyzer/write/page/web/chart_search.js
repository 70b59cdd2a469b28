// The search of a chart: how much matches, and a way to step from match to match.

class ChartSearch {
  #source;
  #view;
  #reveal;
  #matches = null;
  #found = [];
  #place = -1;
  #count = h("span", {role: "status"});
  line = h("p.matches.hint");

  constructor(source, view, onChange, reveal) {
    this.#source = source;
    this.#view = view;
    this.#reveal = reveal;
    this.box = searchBox("Search", () => {
      this.#search();
      onChange();
    });
    this.box.addEventListener(
      "keydown",
      ({key, shiftKey}) => key === "Enter" && this.#step(shiftKey ? -1 : 1),
    );
    this.#search();
  }

  dims(bar) {
    return Boolean(bar.fn) && this.#matches?.(bar.fn) === false;
  }

  #search() {
    const [matches, known] = [functionMatcher(route.q), new Map()];
    const isMatch = (fn) => known.get(fn) ?? known.set(fn, matches(fn)).get(fn);
    this.#matches = route.q?.trim() ? isMatch : null;
    this.#found = this.#matches ? sortedBy(this.#source.find(isMatch), (bar) => bar.length) : [];
    this.#place = -1;
    this.line.hidden = !this.#matches;
    this.#describe();
    const steps = this.#found.length > 0 && [
      button("Previous", () => this.#step(-1)),
      button("Next", () => this.#step(1)),
    ];
    fill(this.line, this.#count, steps, h("span", this.#matchesWithoutBars(), foldedMatches(this.#view)));
  }

  #matchesWithoutBars() {
    const {length} =
      this.#matches && !this.#found.length ? this.#view.rows.filter(({fn}) => this.#matches(fn)) : [];
    const link = routeLink("a", {view: "functions", q: route.q}, {}, plural(length, "matching function"));
    return length > 0 && [link, " took too little time to have a bar here."];
  }

  standAt(bar) {
    this.#place = this.#found.indexOf(bar);
    this.#describe();
  }

  // A match inside another counts once.
  #coveredLength() {
    let [covered, end] = [0, 0];
    for (const {start, length} of sortedBy(this.#found, (bar) => bar.start, true)) {
      covered += Math.max(0, start + length - Math.max(start, end));
      end = Math.max(end, start + length);
    }
    return covered;
  }

  #describe() {
    const share = formatShare(this.#coveredLength(), this.#source.length);
    const place = this.#place >= 0 && `${formatCount(this.#place + 1)} of `;
    const {length} = this.#found;
    fill(
      this.#count,
      length
        ? [place, `${plural(length, "match", "matches")}, ${share} of ${this.#source.shareOf}`]
        : "Nothing matches.",
    );
  }

  // The longest comes first.
  #step(by) {
    const {length} = this.#found;
    if (length === 0) return;
    this.#place = (Math.max(this.#place, by < 0 ? 0 : -1) + by + length) % length;
    this.#describe();
    this.#reveal(this.#found[this.#place]);
  }
}
