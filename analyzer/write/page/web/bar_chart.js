// A zoomable chart of rows of bars, for mouse and keyboard. Only the rows in sight are painted.
//
// Its source has `length`; `bars(from, to, pixel)`, those in a range that are worth painting at a scale;
// `describe(bar)`, a line of figures; and `hasAxis`.

const CHART_HELP =
  "Click to zoom, drag to pan, Ctrl and wheel to scale. Keys: arrows, Enter, +, −, 0 to reset, D for details.";
const isSameBar = (a, b) => a.row === b?.row && a.start === b.start && a.fn === b.fn;

class BarChart {
  #source;
  #maxHeight;
  #range;
  #bars = [];
  #current = null;
  #matches = null;
  #painter = null;
  #zoom = d3.zoom();
  #canvas = h("canvas", {tabindex: 0, role: "application"});
  #content = h("div", this.#canvas);
  #ruler = h("div"); // As wide as the content, but deaf to changes of its height.
  #window = h("div.chart-window", {tabindex: -1}, this.#ruler, this.#content);
  #status = h("p.chart-status", {role: "status"});
  #tooltip = h("div.tooltip", {hidden: ""});

  constructor(label, source, maxHeight, tools) {
    this.#maxHeight = maxHeight;
    this.#canvas.setAttribute("aria-label", `${label}. ${CHART_HELP}`);
    this.element = card(
      label,
      [
        tools,
        searchBox("Highlight", "", (query) => this.#highlight(query)),
        button("Reset zoom", () => this.#reset()),
      ],
      this.#window,
      this.#status,
      this.#tooltip,
    );
    this.element.classList.add("chart");
    this.#listen();
    this.show(source);
  }

  show(source) {
    this.#source = source;
    this.#range = [0, source.length];
    this.#zoom.scaleExtent([1, Math.max(1, source.length / 10)]);
    this.#window.scrollTop = 0;
    this.#select(null);
    this.#fitWidth();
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
    this.#window.addEventListener("scroll", () => this.#paint());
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
    const [from, to] = this.#range;
    this.#bars = this.#source.bars(from, to, (to - from) / width);
    const rows = (d3.max(this.#bars, (bar) => bar.row) ?? 0) + 1;
    this.#content.style.height = `${this.#top + rows * ROW_HEIGHT}px`;
    this.#paint();
  }

  #paint() {
    if (!this.#width) return;
    const painter = (this.#painter ??= new BarPainter(this.#canvas));
    const height = Math.min(this.#maxHeight(), this.#content.offsetHeight);
    this.#window.style.height = `${height}px`;
    painter.begin(this.#width, height);
    const [from, to] = this.#range;
    const toPixels = (position) => ((position - from) / (to - from)) * painter.width;
    const offset = this.#top - this.#window.scrollTop;
    for (const bar of this.#bars) {
      const y = offset + bar.row * ROW_HEIGHT;
      if (y <= -ROW_HEIGHT || y >= height) continue;
      painter.bar(bar, toPixels(bar.start), toPixels(bar.start + bar.length), y, {
        dimmed: bar.fn && this.#matches?.(searchText(bar.fn)) === false,
        outlined: isSameBar(bar, this.#current),
      });
    }
    if (this.#source.hasAxis) painter.axis(from, to, toPixels);
  }

  #highlight(query) {
    this.#matches = query ? matcher(query) : null;
    this.#paint();
  }

  #barAt({offsetX, offsetY}) {
    if (offsetY < this.#top) return null;
    const row = Math.floor((offsetY - this.#top + this.#window.scrollTop) / ROW_HEIGHT);
    const pixel = (this.#range[1] - this.#range[0]) / this.#width;
    const position = this.#range[0] + offsetX * pixel;
    return this.#bars.findLast(
      (bar) =>
        bar.row === row && position >= bar.start && position <= bar.start + Math.max(bar.length, 3 * pixel),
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

  #select(bar) {
    this.#current = bar;
    if (!bar) return void fill(this.#status, CHART_HELP);
    fill(this.#status, bar.fn ? functionLink(bar.fn) : bar.label, " · ", this.#source.describe(bar));
    const y = bar.row * ROW_HEIGHT;
    const lowest = y + this.#top + ROW_HEIGHT - this.#window.clientHeight;
    this.#window.scrollTop = Math.min(y, Math.max(lowest, this.#window.scrollTop));
    this.#paint();
  }

  #open(bar) {
    if (!bar) return;
    this.#select(bar);
    if (bar.length > 0)
      this.#zoom.transform(this.#animated(), this.#transformFor(bar.start, bar.start + bar.length));
  }

  #reset() {
    this.#select(null);
    this.#zoom.transform(this.#animated(), d3.zoomIdentity);
  }

  #press(event) {
    const step = (rows, columns) => () =>
      this.#select(neighbouringBar(this.#bars, this.#current, rows, columns));
    const scale = (factor) => () => this.#zoom.scaleBy(this.#animated(), factor, this.#focusPoint());
    const action = {
      ArrowUp: step(-1, 0),
      ArrowDown: step(1, 0),
      ArrowLeft: step(0, -1),
      ArrowRight: step(0, 1),
      Enter: () => this.#open(this.#current),
      "+": scale(2),
      "=": scale(2),
      "-": scale(0.5),
      0: () => this.#reset(),
      d: () => this.#current?.fn && navigate({fn: this.#current.fn.id}),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #focusPoint() {
    const [from, to] = this.#range;
    const middle = this.#current ? this.#current.start + this.#current.length / 2 : (from + to) / 2;
    return [Math.max(0, Math.min(1, (middle - from) / (to - from))) * this.#width, 0];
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
