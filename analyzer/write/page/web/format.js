// Numbers as people read them.

const DURATION_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const unitFor = (nanoseconds) =>
  DURATION_UNITS.find(([size]) => nanoseconds >= size * 0.9995) ?? DURATION_UNITS.at(-1);

function formatDuration(nanoseconds) {
  const [size, unit] = unitFor(nanoseconds);
  const value = nanoseconds / size;
  return `${value.toFixed(size === 1 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${unit}`;
}

/** A moment on an axis, with as many digits as tell it from one `step` away. */
function formatMoment(nanoseconds, step) {
  const [size, unit] = unitFor(nanoseconds);
  const digits = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));
  return nanoseconds ? `${(nanoseconds / size).toFixed(digits)} ${unit}` : "0";
}

const formatCount = new Intl.NumberFormat("en-US").format;
const plural = (count, noun, nouns = `${noun}s`) => `${formatCount(count)} ${count === 1 ? noun : nouns}`;

function formatShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.1 ? "<0.1%" : `${percent.toFixed(percent < 9.95 ? 1 : 0)}%`;
}

const formatEstimate = (nanoseconds, isEstimate) => (isEstimate ? "~" : "") + formatDuration(nanoseconds);
