// A chart's zoom and selected bar, as the address holds them.
//
//   bar    KEY_START_LENGTH, then the keys of the bars above it where those alone lead to it
//   zoom   FROM_TO_LENGTH, with the length of the whole chart
//
// A switch, or another report, moves the bars. So the bar is found by its function, and the zoom follows it.

function rememberChartPlace(source, [from, to], bar) {
  const numbers = (...values) => values.map(Math.round);
  remember({
    zoom: to - from < source.length * 0.9999 && numbers(Math.max(0, from), to, source.length).join("_"),
    bar:
      bar?.fn &&
      [
        functionKey(bar.fn),
        ...numbers(bar.start, bar.length),
        ...(source.wayTo?.(bar) ?? []).map(functionKey),
      ].join("_"),
  });
}

const hasKey = (fn, key) => (fn.members ?? [fn]).some((each) => functionKey(each) === key);

/** `{range, bar}`. The bar is null if the address names none, or none that the chart has. */
function chartPlace(source) {
  const [key, start, length, ...way] = route.bar?.split("_") ?? [];
  const distance = (bar) => 4 * Math.abs(bar.length - length) + Math.abs(bar.start - start);
  const alike = key ? source.find((fn) => hasKey(fn, key), way) : [];
  const bar = leastOf(alike, (a, b) => distance(a) - distance(b)) ?? null;

  const [from, to, whole] = route.zoom?.split("_").map(Number) ?? [];
  const move = (position) =>
    bar && length > 0
      ? bar.start + ((position - start) * bar.length) / length
      : (position * source.length) / whole;
  const range = [Math.max(0, move(from)), Math.min(source.length, move(to))];
  return {bar, range: range[0] < range[1] && (bar || !key) ? range : [0, source.length]};
}
