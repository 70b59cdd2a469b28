// Latency distributions, on a logarithmic scale.

/** Counts `[duration, calls]` bins into `count` bars that span a factor of two at least. */
function histogramBars(bins, count) {
  const [shortest, longest] = [bins[0][0], bins.at(-1)[0]].map((duration) =>
    Math.log2(Math.max(1, duration)),
  );
  const margin = Math.max(0.02, (1 - (longest - shortest)) / 2);
  const low = shortest - margin;
  const width = (longest + margin - low) / count;
  const bars = d3
    .range(count)
    .map((i) => ({from: 2 ** (low + i * width), to: 2 ** (low + (i + 1) * width), calls: 0}));
  for (const [duration, calls] of bins)
    bars[Math.floor((Math.log2(Math.max(1, duration)) - low) / width)].calls += calls;
  return bars;
}

function drawBars(classes, bars) {
  const most = d3.max(bars, (bar) => bar.calls);
  const label = `Calls by duration, from ${formatDuration(bars[0].from)} to ${formatDuration(bars.at(-1).to)}`;
  // One slow call among millions is the interesting one, so no bar that has calls vanishes.
  return h(
    `div.${classes}`,
    {role: "img", "aria-label": label},
    bars.map(({from, to, calls}) =>
      h("span", {
        style: `--height: ${calls ? `max(2px, ${(100 * calls) / most}%)` : 0}`,
        title: `${plural(calls, "call")}, ${formatDuration(from)} to ${formatDuration(to)}`,
      }),
    ),
  );
}

function smallHistogram(bins) {
  return bins.length > 0 && drawBars("histogram.small", histogramBars(bins, 16));
}

function histogram(bins) {
  const bars = histogramBars(bins, 32);
  const ticks = [bars[0].from, bars[bars.length / 2].from, bars.at(-1).to];
  return h(
    "div",
    drawBars("histogram", bars),
    h(
      "div.histogram-axis",
      ticks.map((tick) => hint(formatDuration(tick))),
    ),
  );
}
