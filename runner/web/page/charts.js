// The line and bar charts, drawn by Chart.js.

const DASHES = [[], [7, 3], [2, 3], [10, 3, 2, 3]];
const FEW_TICKS = { maxTicksLimit: 6, precision: 0, includeBounds: false };

/** An axis that ends with its data gets a last label, which may cover the one before. @param {{ ticks: { value: number }[] }} scale */
function dropCrowdedTick({ ticks }) {
  if (ticks.length < 3) return;
  const [one, two, last] = ticks.slice(-3).map(({ value }) => value);
  if (last - two < 0.8 * (two - one)) ticks.pop();
}

/** Holds a function for each chart that draws it again. @type {Map<HTMLCanvasElement, () => void>} */
const chartDrawers = new Map();

/** Draws the charts that are on the page, and frees the others. */
function drawCharts() {
  Object.assign(Chart.defaults, {
    color: themeColour("muted"),
    borderColor: themeColour("line"),
    animation: false,
    locale: "en",
  });
  Chart.defaults.font.family = "system-ui, sans-serif";
  for (const [canvas, draw] of chartDrawers) {
    Chart.getChart(canvas)?.destroy();
    if (canvas.isConnected) draw();
    else chartDrawers.delete(canvas);
  }
}

/**
 * A chart stays empty until drawCharts, since it must be on the page to be measured.
 * @param {string} description
 * @param {() => object} configure Gives the Chart.js configuration.
 */
function chart(description, configure) {
  const canvas = element("canvas", { role: "img", "aria-label": description });
  chartDrawers.set(canvas, () => new Chart(canvas, configure()));
  return element("div", { class: "chart" }, canvas);
}

/** @param {string} text @param {object} more */
function axis(text, more = {}) {
  return { title: { display: true, text }, grid: { color: themeColour("line") }, ...more };
}

/** @typedef {{ x: number | string, y: number, note?: string }} Point */

/** @param {string} label @param {Point[]} data @param {number} slot */
function lineDataset(label, data, slot) {
  return {
    label,
    data,
    borderColor: seriesColour(slot),
    backgroundColor: "transparent",
    borderDash: DASHES[slot % DASHES.length],
    borderWidth: 2,
    pointRadius: data.length > 4 ? 0 : 4,
    clip: 6,
  };
}

/** @param {object[]} datasets @param {object} x @param {object} y */
function lineChart(datasets, x, y) {
  /** @param {any} item */
  const label = (item) => `${item.dataset.label}: ${item.raw.note ?? figure(item.raw.y)}`;
  return {
    type: "line",
    data: { datasets },
    options: {
      maintainAspectRatio: false,
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: { x: { type: "linear", bounds: "data", afterBuildTicks: dropCrowdedTick, ...x }, y },
      plugins: {
        legend: { position: "bottom", labels: { boxWidth: 26, boxHeight: 0 } },
        tooltip: { callbacks: { label } },
      },
    },
  };
}

/** @param {Tournament} tournament */
function historyChart(tournament) {
  const { matches, elos, earlierOf } = tournament.data.history;
  /** @param {number} column */
  const points = (column) =>
    matches.flatMap((x, at) =>
      elos[at][column] === null ? [] : [{ x, y: Number(elos[at][column]) }],
    );
  /** @param {{ bot: number, slot: number }} chosen */
  const lines = ({ bot, slot }) => {
    const name = shortened(tournament.names[bot]);
    if (!earlierOf.includes(bot)) return [lineDataset(name, points(bot), slot)];
    // A version that has only just come has a very short line.
    const pointRadius = points(bot).map((_, at, all) => (at === all.length - 1 ? 5 : 0));
    return [
      {
        ...lineDataset(`${name} (new)`, points(bot), slot),
        pointRadius,
        borderWidth: 3,
        borderDash: [],
      },
      {
        ...lineDataset(`${name} (old)`, points(tournament.ranked + earlierOf.indexOf(bot)), slot),
        borderWidth: 1,
        borderDash: [3, 2],
      },
    ];
  };
  return chart("Ratings over time", () =>
    lineChart(
      chartedBots(tournament).flatMap(lines),
      axis("matches played", { min: 0, ticks: FEW_TICKS }),
      axis("Elo"),
    ),
  );
}

/** @param {Tournament} tournament */
function survivalChart(tournament) {
  /** @param {number} bot */
  const points = (bot) => [
    { x: 0, y: 100, note: "100%" },
    ...tournament.rows("survival", bot).map((row) => ({
      x: row.tick,
      y: 100 * row.alive,
      note: `${percent(row.alive)} (${rangeOf(row, "alive", percent)})`,
    })),
  ];
  return chart("Survival curves", () =>
    lineChart(
      chartedBots(tournament).map(({ bot, slot }) =>
        lineDataset(shortened(tournament.names[bot]), points(bot), slot),
      ),
      axis("tick", { ticks: FEW_TICKS }),
      axis("% alive", { min: 0, max: 100 }),
    ),
  );
}

/** @param {string[]} labels @param {object[]} datasets @param {object} x */
function barChart(labels, datasets, x) {
  return {
    type: "bar",
    data: { labels: labels.map((label) => shortened(label, 16)), datasets },
    options: {
      indexAxis: "y",
      maintainAspectRatio: false,
      maxBarThickness: 30,
      scales: {
        x: { stacked: true, ...x },
        y: { stacked: true, grid: { display: false }, ticks: { autoSkip: false } },
      },
      plugins: {
        legend: { display: datasets.length > 1, position: "bottom", labels: { boxWidth: 12 } },
      },
    },
  };
}

/**
 * Splits each bot's matches by the cause or by the kind of its death.
 * @param {Tournament} tournament @param {"cause" | "kind"} column
 */
function deathChart(tournament, column) {
  const onTheBoard = {
    cause: { collision: PALETTE[0], self: PALETTE[1], "head-on": PALETTE[3] },
    kind: { trapped: PALETTE[4], contested: PALETTE[2], blunder: PALETTE[5] },
  };
  /** @param {Row} row */
  const labelOf = (row) => {
    if (row.kind !== null) return row[column];
    return row.cause === "survived" ? "survived" : "forfeit";
  };
  const configure = () => {
    const bots = chartedBots(tournament).map(({ bot }) => bot);
    const colours = {
      survived: themeColour("line"),
      ...onTheBoard[column],
      forfeit: themeColour("text"),
    };
    const datasets = Object.entries(colours).map(([label, colour]) => ({
      label,
      backgroundColor: colour,
      borderColor: themeColour("card"),
      borderWidth: 1,
      data: bots.map((bot) =>
        tournament
          .rows("deaths", bot)
          .reduce((sum, row) => sum + (labelOf(row) === label ? 100 * row.share : 0), 0),
      ),
    }));
    return barChart(
      bots.map((bot) => tournament.names[bot]),
      datasets,
      axis("% of its matches", { max: 100 }),
    );
  };
  return chart(column === "cause" ? "Causes of death" : "Kinds of death", configure);
}
