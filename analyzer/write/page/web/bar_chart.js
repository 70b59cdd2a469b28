// A zoomable chart of rows of bars, for mouse and keyboard. Only the rows in sight are painted.
//
// Its source has `length`; `bars(from, to, pixel)`, those in a range that are worth painting at a scale;
// `find(isWanted)`, all the bars of such functions however narrow; `describe(bar)`, a line of figures;
// `hasAxis`; and `shareOf`, the words for what a search's share is of. If it has `toggle(heading)`, its headings
// stay in sight and shut their rows, and `uncover(bar)` opens those of a bar. If it has `wayTo(bar)`, the
// functions above a bar, `find` takes their keys too.

const CHART_HELP =
  "Click to zoom, drag to pan, Ctrl and wheel to scale. Keys: arrows, Enter, +, −, 0 to reset, D for details.";

const isSameBar = (a, b) => a.row === b?.row && a.start === b.start && a.fn === b.fn;

class BarChart {
  #source;
  #maxHeight;
  #range;
  #goal; // The range that it has once it has stopped moving.
  #bars = [];
  #current = null;
  #search;
  #wantedTop = 0;
  #painter = null;
  #zoom = d3.zoom();
  #canvas = h("canvas", {tabindex: 0, role: "application"});
  #content = h("div", this.#canvas);
  #ruler = h("div"); // As wide as the content, but deaf to changes of its height.
  #window = h("div.chart-window", {tabindex: -1}, this.#ruler, this.#content);
  #status = h("p.chart-status", {role: "status"});
  #tooltip = h("div.tooltip", {hidden: ""});

  constructor(label, source, view, maxHeight, tools) {
    this.#source = source;
    this.#maxHeight = maxHeight;
    this.#canvas.setAttribute("aria-label", `${label}. ${CHART_HELP}`);
    this.#search = new ChartSearch(
      source,
      view,
      () => this.#paint(),
      (bar) => this.#reveal(bar),
    );
    const reset = button("Reset zoom", () => this.#reset());
    this.element = card(
      label,
      [tools, this.#search.box, reset],
      this.#search.line,
      this.#window,
      this.#status,
      this.#tooltip,
    );
    this.element.classList.add("chart");
    this.#zoom.scaleExtent([1, Math.max(1, source.length / 10)]);
    this.#restore();
    this.#listen();
  }

  #restore() {
    const {range, bar} = chartPlace(this.#source);
    this.#range = this.#goal = range;
    this.#current = bar;
    this.#wantedTop = Number(route.top) || 0;
    this.#search.standAt(bar);
    this.#showStatus();
    if (route.bar && !bar) fill(this.#status, "This chart does not have the bar that the address names.");
  }

  #rememberZoom(range) {
    this.#goal = range;
    rememberChartPlace(this.#source, range, this.#current);
  }

  #listen() {
    const canvas = this.#canvas;
    this.#zoom
      .touchable(false)
      .interpolate(d3.interpolate)
      .clickDistance(4)
      .filter(() => (d3.event.type === "wheel" ? d3.event.ctrlKey || d3.event.metaKey : !d3.event.button))
      .wheelDelta(() => -Math.max(-0.5, Math.min(0.5, d3.event.deltaY / 50)))
      .on("zoom", () => this.#zoomed(d3.event.transform));
    d3.select(canvas).call(this.#zoom).on("dblclick.zoom", null);
    canvas.addEventListener("click", (event) => this.#open(this.#barAt(event)));
    canvas.addEventListener("mousemove", (event) => this.#hover(event, this.#barAt(event)));
    canvas.addEventListener("mouseleave", (event) => this.#hover(event, null));
    canvas.addEventListener("keydown", (event) => this.#press(event));
    this.#window.addEventListener("scroll", () => {
      if (this.#window.isConnected) remember({top: Math.round(this.#window.scrollTop) || null});
      this.#paint();
    });
    new ResizeObserver(() => this.#fitWidth()).observe(this.#ruler);
  }

  get #width() {
    return this.#content.clientWidth;
  }

  get #top() {
    return this.#source.hasAxis ? AXIS_HEIGHT : 0;
  }

  // d3 keeps the zoom in pixels, so it is set anew from the range whenever the width changes.
  #fitWidth() {
    if (!this.#width) return;
    this.#zoom.translateExtent([
      [0, -Infinity],
      [this.#width, Infinity],
    ]);
    this.#zoom.transform(d3.select(this.#canvas), this.#transformFor(...this.#range));
  }

  #transformFor(from, to) {
    const {length} = this.#source;
    return d3.zoomIdentity.scale(length / (to - from)).translate((-from / length) * this.#width, 0);
  }

  #animated() {
    return d3
      .select(this.#canvas)
      .transition()
      .duration(matchMedia("(prefers-reduced-motion)").matches ? 0 : 220);
  }

  #zoomed(transform) {
    const width = this.#width;
    if (!width) return;
    this.#range = [0, width].map((x) => (transform.invertX(x) / width) * this.#source.length);
    if (d3.event.sourceEvent instanceof MouseEvent) this.#rememberZoom(this.#range);
    this.#layOut();
  }

  #layOut() {
    const [from, to] = this.#range;
    this.#bars = this.#source.bars(from, to, (to - from) / this.#width);
    const rows = (d3.max(this.#bars, (bar) => bar.row) ?? 0) + 1;
    this.#content.style.height = `${this.#top + rows * ROW_HEIGHT}px`;
    this.#paint();
  }

  #paint() {
    if (!this.#width) return;
    const painter = (this.#painter ??= new BarPainter(this.#canvas));
    const height = Math.min(this.#maxHeight(), this.#content.offsetHeight);
    this.#window.style.height = `${height}px`;
    if (this.#wantedTop) this.#window.scrollTop = this.#wantedTop;
    this.#wantedTop = 0;
    this.#tooltip.hidden = true;
    painter.begin(this.#width, height);
    const [from, to] = this.#range;
    const toPixels = (position) => ((position - from) / (to - from)) * painter.width;
    const offset = this.#top - this.#window.scrollTop;
    for (const bar of this.#bars) {
      const y = offset + bar.row * ROW_HEIGHT;
      if (y <= -ROW_HEIGHT || y >= height) continue;
      painter.bar(bar, toPixels(bar.start), toPixels(bar.start + bar.length), y, {
        dimmed: this.#search.dims(bar),
        outlined: isSameBar(bar, this.#current),
      });
    }
    const heading = this.#pinnedHeading();
    if (heading) painter.bar(heading, 0, painter.width, this.#top, {});
    if (this.#source.hasAxis) painter.axis(from, to, toPixels);
  }

  #pinnedHeading() {
    const hasScrolledPast = (bar) => bar.isHeading && bar.row * ROW_HEIGHT < this.#window.scrollTop;
    return this.#source.toggle && this.#bars.findLast(hasScrolledPast);
  }

  #barAt({offsetX, offsetY}) {
    if (offsetY < this.#top) return null;
    if (offsetY < this.#top + ROW_HEIGHT && this.#pinnedHeading()) return this.#pinnedHeading();
    const row = Math.floor((offsetY - this.#top + this.#window.scrollTop) / ROW_HEIGHT);
    const pixel = (this.#range[1] - this.#range[0]) / this.#width;
    const position = this.#range[0] + offsetX * pixel;
    return this.#bars.findLast(
      (bar) =>
        bar.row === row &&
        position >= bar.start - (bar.isOpen ? 6 * pixel : 0) &&
        position <= bar.start + Math.max(bar.length, 3 * pixel),
    );
  }

  #hover({clientX, clientY}, bar) {
    const tooltip = this.#tooltip;
    tooltip.hidden = !bar;
    if (!bar) return;
    fill(
      tooltip,
      h("div.name", bar.fn?.name ?? bar.label),
      h("div", this.#source.describe(bar)),
      bar.fn && h("div.hint", sourcePlace(bar.fn)),
    );
    tooltip.style.left = "0";
    const fitsBelow = clientY + 18 + tooltip.offsetHeight < innerHeight;
    tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 16))}px`;
    tooltip.style.top = `${fitsBelow ? clientY + 18 : clientY - 8 - tooltip.offsetHeight}px`;
  }

  #showStatus() {
    const bar = this.#current;
    const name = bar && (bar.fn ? functionLink(bar.fn) : h("span.name", h("span.own", bar.label)));
    fill(
      this.#status,
      bar ? [name, h("span.figures-of-bar", ` · ${this.#source.describe(bar)}`)] : h("span.help", CHART_HELP),
    );
  }

  #select(bar) {
    this.#current = bar;
    this.#rememberZoom(this.#goal);
    this.#showStatus();
    if (!bar) return;
    const y = bar.row * ROW_HEIGHT;
    const lowest = y + this.#top + ROW_HEIGHT - this.#window.clientHeight;
    const highest = y - (this.#source.toggle && !bar.isHeading ? ROW_HEIGHT : 0);
    this.#window.scrollTop = Math.min(highest, Math.max(lowest, this.#window.scrollTop));
    this.#paint();
  }

  /** Shows `width` of the chart from `from` on, as far as it goes. */
  #moveTo(from, width, selection = this.#animated()) {
    const {length} = this.#source;
    width = Math.min(length, Math.max(10, width));
    from = Math.max(0, Math.min(from, length - width));
    this.#rememberZoom([from, from + width]);
    this.#zoom.transform(selection, this.#transformFor(from, from + width));
  }

  #open(bar) {
    if (!bar) return;
    if (bar.isHeading && this.#source.toggle) {
      this.#source.toggle(bar);
      return this.#layOut();
    }
    this.#select(bar);
    if (bar.length === 0) return;
    this.#moveTo(bar.start, bar.length);
  }

  /** Selects a bar, and zooms or pans just enough for it to be seen. */
  #reveal(bar) {
    if (this.#source.uncover?.(bar)) this.#layOut();
    const [from, to] = this.#range;
    const width = bar.length > 0 ? Math.min(to - from, bar.length * 12) : to - from;
    const middle = bar.start + bar.length / 2;
    if (width < to - from || bar.start >= to || bar.start + bar.length <= from)
      this.#moveTo(middle - width / 2, width, d3.select(this.#canvas));
    this.#select(bar);
  }

  #reset() {
    this.#select(null);
    this.#moveTo(0, this.#source.length);
  }

  #pan(direction) {
    const [from, to] = this.#range;
    this.#moveTo(from + (direction * (to - from)) / 4, to - from, d3.select(this.#canvas));
  }

  // Sideways, an arrow pans once there is no further bar in sight.
  #step(rows, columns, onlyPans) {
    const isZoomed = this.#range[1] - this.#range[0] < this.#source.length * 0.9999;
    const next = neighbouringBar(this.#bars, this.#current, rows, columns);
    if (columns && isZoomed && (onlyPans || !this.#current || next === this.#current)) this.#pan(columns);
    else this.#select(next);
  }

  #scale(factor) {
    const [from, to] = this.#range;
    const middle = this.#current ? this.#current.start + this.#current.length / 2 : (from + to) / 2;
    const fixed = Math.max(from, Math.min(to, middle));
    this.#moveTo(fixed - (fixed - from) / factor, (to - from) / factor);
  }

  #press(event) {
    const step = (rows, columns) => () => this.#step(rows, columns, event.shiftKey);
    const action = {
      ArrowUp: step(-1, 0),
      ArrowDown: step(1, 0),
      ArrowLeft: step(0, -1),
      ArrowRight: step(0, 1),
      Enter: () => this.#open(this.#current),
      "+": () => this.#scale(2),
      "=": () => this.#scale(2),
      "-": () => this.#scale(0.5),
      0: () => this.#reset(),
      d: () => this.#current?.fn && navigate({fn: functionKey(this.#current.fn)}),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

/** The bar one step from `bar`: along its row, or the one that it overlaps most in the next row with any. */
function neighbouringBar(bars, bar, rows, columns) {
  if (!bar) return leastOf(bars, (a, b) => a.row - b.row);
  if (columns) {
    const ahead = (other) => (other.start - bar.start) * columns;
    const further = bars.filter((other) => other.row === bar.row && ahead(other) > 0);
    return leastOf(further, (a, b) => ahead(a) - ahead(b)) ?? bar;
  }
  const overlap = (other) =>
    Math.min(other.start + other.length, bar.start + bar.length) - Math.max(other.start, bar.start);
  const beyond = bars.filter((other) => (other.row - bar.row) * rows > 0 && overlap(other) > 0);
  return leastOf(beyond, (a, b) => (a.row - b.row) * rows || overlap(b) - overlap(a)) ?? bar;
}

/** How tall a chart may be when it has the view to itself, and on an overview. */
const fullChartHeight = () => Math.max(200, byId("main").clientHeight - 140);
const briefChartHeight = () => 14 * ROW_HEIGHT;
