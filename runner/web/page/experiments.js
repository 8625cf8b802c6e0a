// Scenarios, the equilibrium, and bots' own figures.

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
  const { labels, scenarios } = tournament.data;
  const found = new Map(
    tournament.rows("scenarios").map((row) => [`${row.bot} ${row.scenario}`, row]),
  );
  /** @param {Scenario} scenario @returns {Column} */
  const column = ({ name }) => ({
    title: name,
    key: ({ bot }) => found.get(`${bot} ${name}`)?.elo ?? null,
    cell: ({ bot }) => {
      const row = found.get(`${bot} ${name}`);
      if (!row) return "–";
      const text = `${figure(row.elo)} ± ${figure(row.elo_high - row.elo)}`;
      return row.significant
        ? element("strong", {}, `${row.difference > 0 ? "▲" : "▼"} ${text}`)
        : text;
    },
  });
  const columns = [textColumn("Bot", (row) => labels[row.bot]), ...scenarios.map(column)];
  return dataTable(columns, tournament.standings.slice(0, tournament.ranked), true);
}

/** @param {Tournament} tournament */
function equilibriumTable(tournament) {
  const columns = [
    textColumn("Bot", (row) => tournament.data.labels[row.bot]),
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
