// Paints rows of bars on a canvas, for the flame graph and the timeline.
//
// A bar is `{start, length, row}` with either `fn`, or a `label` and perhaps `isHeading` or `isMark`.
// `isOpen` marks a call that never returned.

const ROW_HEIGHT = 20;
const AXIS_HEIGHT = 22;

class BarPainter {
  #fills = new Map();

  constructor(canvas) {
    const style = getComputedStyle(canvas);
    this.context = canvas.getContext("2d");
    this.font = `${style.fontSize} ${style.fontFamily}`;
    for (const name of ["text", "muted", "line", "card", "accent", "hover", "failed"])
      this[name] = style.getPropertyValue(`--${name}`);
    this.barText = style.getPropertyValue("--bar-text");
    this.lightness = Number(style.getPropertyValue("--bar-lightness"));
    this.chroma = Number(style.getPropertyValue("--bar-chroma"));
  }

  begin(width, height) {
    const {context} = this;
    this.width = width;
    context.canvas.style.height = `${height}px`;
    context.canvas.width = Math.round(width * devicePixelRatio);
    context.canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = this.font;
    context.textBaseline = "middle";
    this.letterWidth = context.measureText("m").width;
  }

  /** Paints the part of the bar from `left` to `right` pixels that is in sight. */
  bar(bar, left, right, y, {dimmed, outlined}) {
    const {context} = this;
    const least = bar.isOpen ? 6 : bar.isMark ? 3 : 1;
    const x = Math.max(0, Math.min(Math.round(left), this.width - least));
    const width = Math.max(least, Math.min(this.width, Math.round(right)) - x - 1);
    context.fillStyle = bar.isHeading
      ? this.card
      : dimmed
        ? this.hover
        : bar.fn
          ? this.#fill(bar.fn)
          : bar.isMark
            ? this.accent
            : this.line;
    context.beginPath();
    context.roundRect(x, y, width, ROW_HEIGHT - 1, width > 8 && !bar.isOpen ? 3 : 0);
    context.fill();
    if (dimmed) {
      context.strokeStyle = this.muted;
      context.lineWidth = 1;
      context.strokeRect(x + 0.5, y + 0.5, width - 1, ROW_HEIGHT - 2);
    }
    if (bar.isOpen && right <= this.width + 1) this.#tornEnd(x + width, y);
    if (width > 30) {
      context.fillStyle = bar.fn && !dimmed ? this.barText : this.muted;
      context.fillText(this.#fit(bar, width - 10 - least), x + 5, y + ROW_HEIGHT / 2);
    }
    if (outlined) {
      context.strokeStyle = this.text;
      context.lineWidth = 1.5;
      context.strokeRect(x + 0.75, y + 0.75, Math.max(1, width - 1.5), ROW_HEIGHT - 2.5);
    }
  }

  /** A time axis along the top, over whatever has scrolled under it. */
  axis(from, to, toPixels) {
    const {context} = this;
    const count = Math.min(this.width / 130, to - from);
    context.fillStyle = this.card;
    context.fillRect(0, 0, this.width, AXIS_HEIGHT);
    context.fillStyle = this.line;
    context.fillRect(0, AXIS_HEIGHT - 4, this.width, 1);
    context.fillStyle = this.muted;
    for (const tick of d3.ticks(from, to, count)) {
      const x = Math.round(toPixels(tick));
      context.fillRect(x, 4, 1, AXIS_HEIGHT - 7);
      const label = formatMoment(tick, d3.tickStep(from, to, count));
      if (x + 5 + label.length * this.letterWidth < this.width) context.fillText(label, x + 5, 9);
    }
  }

  #tornEnd(x, y) {
    const {context} = this;
    const teeth = 6;
    context.fillStyle = this.failed;
    context.beginPath();
    context.moveTo(x, y);
    for (let i = 0; i <= teeth; i++) context.lineTo(x - (i % 2 ? 3 : 6), y + ((ROW_HEIGHT - 1) * i) / teeth);
    context.lineTo(x, y + ROW_HEIGHT - 1);
    context.fill();
  }

  // A name that is too long loses its parameters, then its outer scopes, and only then its end.
  #fit(bar, width) {
    const letters = Math.floor(width / this.letterWidth);
    let text = bar.fn ? displayName(bar.fn) : bar.label;
    if (bar.fn && !route.full) {
      for (const part of [/\([^()]*\)$/, /^(\w+::)+(?=\w+(<[^<>]*>)?::)/, /^(\w+(<[^<>]*>)?::)+/]) {
        if (text.length > letters) text = text.replace(part, "");
      }
    }
    return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
  }

  // The project's code is warm, with a hue for each source file; libraries are grey; named spans are cool.
  #fill(fn) {
    if (!this.#fills.has(fn)) {
      const lightness = this.lightness + 6 * (hashOf(fn.short) - 0.5);
      const [hue, chroma] =
        fn.kind === "code"
          ? [46 + 40 * hashOf(fn.file || fn.short), this.chroma]
          : fn.kind === "library" || fn.kind === PATHLESS
            ? [265, 8]
            : [200, this.chroma * 0.6];
      this.#fills.set(fn, d3.hcl(hue, chroma, lightness).toString());
    }
    return this.#fills.get(fn);
  }
}
