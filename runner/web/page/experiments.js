// Scenarios, the equilibrium, bots' own figures, and the course of a sweep, a tuning run or a test.

/** @param {Tournament} tournament @param {string} table */
function noteOn(tournament, table) {
  const { note } = tournament.data.tables[table];
  return note ? [remark(note)] : [];
}

/** @param {Scenario[]} scenarios */
function boardTable(scenarios) {
  const columns = [
    textColumn("Scenario", (row) => row.name),
    ...["players", "width", "height", "apples", "start_length", "max_ticks"].map((key) =>
      countColumn(key, key),
    ),
    textColumn("play_out", (row) => String(row.play_out)),
  ];
  return dataTable(columns, scenarios);
}

/** @param {Tournament} tournament */
function scenarioTable(tournament) {
  const { scenarios } = tournament.data;
  const found = new Map(
    tournament.rows("scenarios").map((row) => [`${row.bot} ${row.scenario}`, row]),
  );
  /** @param {Scenario} scenario @returns {Column} */
  const column = ({ name }) => ({
    title: name,
    key: ({ number: bot }) => found.get(`${bot} ${name}`)?.elo ?? null,
    cell: ({ number: bot }) => {
      const row = found.get(`${bot} ${name}`);
      if (!row) return "–";
      const text =
        row.elo_high === null
          ? boundText("lower", row.elo_low, 0)
          : uncertainFigure(row.elo_low === null ? "upper" : null, row.elo, row.elo_high - row.elo);
      return row.significant
        ? element("strong", {}, `${row.difference > 0 ? "▲" : "▼"} ${text}`)
        : text;
    },
  });
  const columns = [textColumn("Bot", displayName), ...scenarios.map(column)];
  return dataTable(columns, tournament.standings.slice(0, tournament.ranked), true);
}

/** @param {Tournament} tournament */
function equilibriumTable(tournament) {
  const columns = [
    textColumn("Bot", (row) => tournament.names[row.bot]),
    ...shareColumns("Share", "share"),
    { title: "Score against the mixture", cell: (/** @type {Row} */ row) => percent(row.score) },
  ];
  return dataTable(
    columns,
    tournament.rows("equilibrium").filter((row) => row.share > 0 || row.share_high > 0.005),
  );
}

/** @param {Tournament} tournament @param {number} bot */
function decidedByTable(tournament, bot) {
  const columns = [
    textColumn("Outcome", (row) => row.outcome),
    textColumn("Decided by", (row) => row.key),
    textColumn("Its end", (row) => row.death),
    countColumn("Matches", "matches"),
  ];
  return dataTable(columns, tournament.rows("decided_by", bot));
}

/** @param {Tournament} tournament @param {number} bot */
function metricTable(tournament, bot) {
  const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;
  const columns = [
    textColumn("Figure", (row) => row.name),
    textColumn("Scenario", (row) => row.scenario),
    textColumn("Matches", (row) => row.outcome),
    { title: "Mean", cell: (/** @type {Row} */ row) => digits(row.mean) },
    {
      title: "95% interval",
      kind: "muted",
      cell: (/** @type {Row} */ row) => rangeOf(row, "mean", digits),
    },
  ];
  return dataTable(columns, tournament.rows("metrics", bot));
}

/** Each candidate's gain, between the ends of its 95% interval. @param {Row[]} rows */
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
    { ...line("gain", points(0), 0), pointRadius: 4 },
    { ...line("95% low", points(-1), 0), ...edge(-1) },
    { ...line("95% high", points(1), 0), ...edge(1), fill: 1 },
  ];
  const made = lineChart(
    datasets,
    axis("candidate", { type: "category", labels, offset: true }),
    axis("Elo"),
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
    ...line(name, points(name), slot),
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
