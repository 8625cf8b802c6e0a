// The view with which a test, a sweep or a tuning run opens: the terminal's answer, and its charts.

/** Until a server has its statistics, only the last command tells. @param {Known} known */
function isExperiment({ tournament, live }) {
  if (tournament !== null) return tournament.data.answer !== null;
  return ["sprt", "sweep", "tune"].includes(live?.status.command);
}

/** Charts each candidate's gain, between the ends of its 95% interval. @param {Row[]} rows */
function sweepChart(rows) {
  const shared = rows[0].label.slice(0, rows[0].label.lastIndexOf(":") + 1);
  const start = rows.every((row) => row.label.startsWith(shared)) ? shared.length : 0;
  const labels = rows.map((row) => row.label.slice(start));
  /** If one side won everything, only one end of the interval is known. @type {Record<string, number>} */
  const knownSides = { at_least: -1, at_most: 1 };
  /** @param {number} side */
  const points = (side) =>
    rows.map((row, at) => ({
      x: labels[at],
      y: knownSides[row.series] === -side ? NaN : row.y + side * row.error,
      note: String(Number((row.y + side * row.error).toPrecision(3))),
    }));
  /** The band has a gap beside a bound, so each end gets a mark too. @param {number} side */
  const edge = (side) => ({
    pointStyle: rows.map((row) => (row.series in knownSides ? "triangle" : "line")),
    pointRotation: side < 0 ? 0 : 180,
    pointRadius: 6,
    pointBorderWidth: 1,
    pointBackgroundColor: PALETTE[0],
    borderWidth: 0,
    borderDash: [],
    backgroundColor: `${PALETTE[0]}33`,
  });
  const datasets = [
    { ...lineDataset("gain", points(0), 0), pointRadius: 4 },
    { ...lineDataset("95% low", points(-1), 0), ...edge(-1) },
    { ...lineDataset("95% high", points(1), 0), ...edge(1), fill: 1 },
  ];
  const made = lineChart(
    datasets,
    axis("candidate", { type: "category", labels, offset: true }),
    axis(rows[0].chart.split(" over ")[0]),
  );
  Object.assign(made.options.plugins.legend, { display: false });
  return made;
}

/** @param {Row[]} rows */
function courseChart(rows) {
  const series = [...new Set(rows.map((row) => row.series))];
  /** @param {string} name */
  const points = (name) =>
    rows
      .filter((row) => row.series === name)
      .map(({ x, y }) => ({ x, y, note: String(Number(y.toPrecision(4))) }));
  const datasets = series.map((name, slot) => ({
    ...lineDataset(name, points(name), slot),
    pointRadius: 0,
  }));
  return lineChart(datasets, axis("matches played", { min: 0, ticks: FEW_TICKS }), axis(series[0]));
}

/** @param {Tournament} tournament */
function curveSections(tournament) {
  const all = unpack(tournament.data.curves);
  const sections = [...new Set(all.map((row) => row.chart))].map((title, at) => {
    const rows = all.filter((row) => row.chart === title);
    const isSweep = rows[0].label !== "";
    const explanation = isSweep
      ? "From paired matches. The band is the 95% interval. A triangle is a bound: the gain lies where it points."
      : "";
    return section(
      `curve-${at}`,
      title,
      explanation,
      chart(title, () => (isSweep ? sweepChart(rows) : courseChart(rows))),
    );
  });
  return sections.length > 0 ? sideBySide(...sections) : "";
}

/** The first column names the row, and the cells are already text. @param {Answer["tables"][0]} table */
function answerTable({ title, note, columns, rows }) {
  const drawn = columns.map((name, at) => ({
    title: name.replaceAll("_", " "),
    kind: at === 0 ? "text" : "",
    cell: (/** @type {Row} */ row) => row[at],
  }));
  return element(
    "div",
    {},
    element("h3", {}, title),
    stacked(dataTable(drawn, rows)),
    note && remark(note),
  );
}

/** @param {Known} known @returns {View} */
function resultView({ tournament }) {
  const title = "Result";
  const answer = tournament?.data.answer;
  if (!tournament || !answer) {
    const absence = tournament ? "A tournament's result is its leaderboard." : WAITING;
    return { title, parts: [section("waiting", title, absence)] };
  }
  const [headline, ...figures] = answer.lines;
  const said = section(
    "result",
    title,
    "",
    element("p", { class: "verdict" }, headline),
    element("div", { id: "figures" }, ...figures.map((line) => element("p", {}, line))),
    ...answer.tables.map(answerTable),
  );
  return { title, parts: [said, curveSections(tournament), ageOf(tournament)] };
}
