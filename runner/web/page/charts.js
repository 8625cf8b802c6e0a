// The line and bar charts, drawn by Chart.js.

const DASHES = [[], [7, 3], [2, 3], [10, 3, 2, 3]];
const MOST_BARS = 12;

/**
 * @param {string} description
 * @param {() => object} configure Gives the Chart.js configuration.
 * @param {Comparison} [comparison] Draws it again when that changes.
 */
function chart(description, configure, comparison) {
  const canvas = element("canvas", { role: "img", "aria-label": description });
  const draw = () => {
    Object.assign(Chart.defaults, {
      color: themeColour("muted"),
      borderColor: themeColour("line"),
      animation: false,
      locale: "en",
    });
    Chart.defaults.font.family = "system-ui, sans-serif";
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, configure());
  };
  comparison?.addEventListener("change", draw);
  // It must be on the page before it can be measured.
  queueMicrotask(() => drawInEveryScheme(draw));
  return element("div", { class: "chart" }, canvas);
}

/** @param {string} text @param {object} more */
function axis(text, more = {}) {
  return { title: { display: true, text }, grid: { color: themeColour("line") }, ...more };
}

/**
 * @param {Tournament} tournament
 * @param {Comparison} comparison
 * @param {(bot: number) => { x: number, y: number | null, note?: string }[]} pointsOf
 * @param {object} x
 * @param {object} y
 */
function lineChart(tournament, comparison, pointsOf, x, y) {
  const datasets = comparison.chosen().map(({ bot, slot }) => ({
    label: shortened(tournament.data.labels[bot]),
    data: pointsOf(bot),
    borderColor: seriesColour(slot),
    backgroundColor: "transparent",
    borderDash: DASHES[slot % DASHES.length],
    borderWidth: 2,
    pointRadius: pointsOf(bot).length > 1 ? 0 : 4,
  }));
  /** @param {any} item */
  const label = (item) => `${item.dataset.label}: ${item.raw.note ?? figure(item.raw.y)}`;
  return {
    type: "line",
    data: { datasets },
    options: {
      maintainAspectRatio: false,
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: { x: { type: "linear", bounds: "data", ...x }, y },
      plugins: {
        legend: { position: "bottom", labels: { boxWidth: 26, boxHeight: 0 } },
        tooltip: { callbacks: { label } },
      },
    },
  };
}

/** @param {Tournament} tournament @param {Comparison} comparison */
function historyChart(tournament, comparison) {
  const { matches, elos } = tournament.data.history;
  /** @param {number} bot */
  const points = (bot) => matches.map((x, at) => ({ x, y: elos[at][bot] }));
  const configure = () =>
    lineChart(
      tournament,
      comparison,
      points,
      axis("matches played", {
        min: 0,
        ticks: { maxTicksLimit: 6, precision: 0, includeBounds: false },
      }),
      axis("Elo"),
    );
  return chart("Ratings over time", configure, comparison);
}

/** @param {Tournament} tournament @param {Comparison} comparison */
function survivalChart(tournament, comparison) {
  /** @param {number} bot */
  const points = (bot) => [
    { x: 0, y: 100, note: "100%" },
    ...tournament.rows("survival", bot).map((row) => ({
      x: row.tick,
      y: 100 * row.alive,
      note: `${percent(row.alive)} (${rangeOf(row, "alive", percent)})`,
    })),
  ];
  const configure = () =>
    lineChart(
      tournament,
      comparison,
      points,
      axis("tick", { ticks: { maxTicksLimit: 6, precision: 0, includeBounds: false } }),
      axis("% alive", { min: 0, max: 100 }),
    );
  return chart("Survival curves", configure, comparison);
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

/** @param {Tournament} tournament @param {Comparison} comparison */
function deathChart(tournament, comparison) {
  const forfeits = ["exit", "crash", "timeout", "memory", "output"];
  const kinds = [
    { label: "survived", causes: ["survived"], colour: themeColour("line") },
    { label: "collision", causes: ["collision"], colour: PALETTE[0] },
    { label: "self", causes: ["self"], colour: PALETTE[1] },
    { label: "head-on", causes: ["head-on"], colour: PALETTE[3] },
    { label: "forfeit", causes: forfeits, colour: themeColour("text") },
  ];
  const configure = () => {
    const bots = comparison.chosen().map(({ bot }) => bot);
    const datasets = kinds.map(({ label, causes, colour }) => ({
      label,
      backgroundColor: colour,
      borderColor: themeColour("card"),
      borderWidth: 1,
      data: bots.map((bot) =>
        tournament
          .rows("deaths", bot)
          .reduce((sum, row) => sum + (causes.includes(row.cause) ? 100 * row.share : 0), 0),
      ),
    }));
    return barChart(
      bots.map((bot) => tournament.data.labels[bot]),
      datasets,
      axis("% of its matches", { max: 100 }),
    );
  };
  return chart("Causes of death", configure, comparison);
}

/** @param {Tournament} tournament */
function ferretChart(tournament) {
  const best = [...tournament.rows("habits")]
    .sort((a, b) => b.ferret_visits_per_tick - a.ferret_visits_per_tick)
    .slice(0, MOST_BARS);
  const dataset = {
    backgroundColor: PALETTE[2],
    data: best.map((row) => row.ferret_visits_per_tick),
  };
  const labels = best.map((row) => tournament.data.labels[row.bot]);
  return chart("Ferret visits by bot", () =>
    barChart(labels, [dataset], axis("visits for each tick alive")),
  );
}
