// A line chart over a few labelled steps, in which each point has its 95% interval.

/**
 * An end of the interval is null if it is not known.
 * @typedef {{ step: number, y: number, low: number | null, high: number | null, note: string }} UncertainPoint
 */

/** Draws the intervals as whiskers. One that lacks an end runs on to the edge of the chart. */
const WHISKERS = {
  id: "whiskers",
  /** @param {any} drawn @param {{ index: number }} dataset */
  beforeDatasetDraw({ ctx: pen, data, scales, chartArea }, { index }) {
    pen.save();
    Object.assign(pen, { strokeStyle: data.datasets[index].borderColor, lineWidth: 1.5 });
    pen.beginPath();
    for (const { x, low, high } of data.datasets[index].data) {
      if (low === null && high === null) continue;
      const middle = scales.x.getPixelForValue(x);
      pen.moveTo(middle, low === null ? chartArea.bottom : scales.y.getPixelForValue(low));
      pen.lineTo(middle, high === null ? chartArea.top : scales.y.getPixelForValue(high));
      for (const end of [low, high].filter((value) => value !== null)) {
        pen.moveTo(middle - 3, scales.y.getPixelForValue(end));
        pen.lineTo(middle + 3, scales.y.getPixelForValue(end));
      }
    }
    pen.stroke();
    pen.restore();
  },
};

/**
 * @param {{ name: string, slot: number, points: UncertainPoint[] }[]} lines
 * @param {string[]} steps Their labels. @param {string} xTitle @param {string} yTitle
 */
function intervalChart(lines, steps, xTitle, yTitle) {
  const datasets = lines.map(({ name, slot, points }, at) => {
    // The lines stand a little apart, so that their whiskers do not hide each other.
    const shift = (at - (lines.length - 1) / 2) * 0.04;
    const shifted = points.map((point) => ({ ...point, x: point.step + shift }));
    return {
      ...lineDataset(shortened(name), shifted, slot),
      pointRadius: 3,
      pointBackgroundColor: seriesColour(slot),
    };
  });
  const ends = lines.flatMap(({ points }) =>
    points.flatMap(({ y, low, high }) => [low ?? y, high ?? y]),
  );
  /** @param {{ ticks: object[] }} scale */
  const afterBuildTicks = (scale) => (scale.ticks = steps.map((_, value) => ({ value })));
  const ticks = { callback: (/** @type {number} */ step) => steps[step] };
  const made = lineChart(
    datasets,
    axis(xTitle, { min: -0.4, max: steps.length - 0.6, afterBuildTicks, ticks }),
    axis(yTitle, { suggestedMin: Math.min(...ends), suggestedMax: Math.max(...ends) }),
  );
  /** @param {any[]} items */
  const title = (items) => `${xTitle}: ${steps[items[0].raw.step]}`;
  Object.assign(made.options.plugins.tooltip.callbacks, { title });
  made.options.interaction.axis = "xy";
  return { ...made, plugins: [WHISKERS] };
}
