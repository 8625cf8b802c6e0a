// How the answer depends on the board: ratings against each factor, and what each board tells.

/** Writes a rating that has the columns elo, elo_low and elo_high. @param {Row} row */
function ratingText({ elo, elo_low: low, elo_high: high }) {
  return high === null
    ? boundText("lower", low, 0)
    : uncertainFigure(low === null ? "upper" : null, elo, high - elo);
}

/** A rating with a bound is drawn at that bound, since its own value is the prior's doing. @param {Row} row @param {number} step @returns {UncertainPoint} */
function ratingPoint(row, step) {
  const { elo, elo_low: low, elo_high: high } = row;
  const y = low !== null && high !== null ? elo : (low ?? high);
  const mark = row.significant ? ", significantly unlike its other levels" : "";
  return { step, y, low, high, note: ratingText(row) + mark };
}

/** @param {Tournament} tournament @param {string} factor */
function factorChart(tournament, factor) {
  const rows = tournament.rows("factors").filter((row) => row.factor === factor);
  const levels = [...new Set(rows.map((row) => row.level))].sort((a, b) => a - b);
  /** @param {{ bot: number, slot: number }} chosen */
  const line = ({ bot, slot }) => ({
    name: tournament.names[bot],
    slot,
    points: rows
      .filter((row) => row.bot === bot)
      .map((row) => ratingPoint(row, levels.indexOf(row.level))),
  });
  const made = chart(`Ratings by ${factor}`, () =>
    intervalChart(chartedBots(tournament).map(line), levels.map(String), factor, "Elo"),
  );
  return element("div", { "data-factor": factor }, element("h3", {}, `By ${factor}`), made);
}

/** @param {Tournament} tournament */
function factorSection(tournament) {
  const factors = [...new Set(tournament.rows("factors").map((row) => row.factor))];
  if (factors.length === 0) return "";
  return section(
    "factors",
    "Ratings against each factor",
    "The whiskers are 95% intervals. The same bots have the mean 0 at every level. A whisker that runs to the edge is a bound.",
    chartChooser(tournament),
    sideBySide(...factors.map((factor) => factorChart(tournament, factor))),
    noteOn(tournament, "factors"),
  );
}

/** @param {Tournament} tournament */
function boardSection(tournament) {
  const rows = tournament.rows("boards");
  if (rows.length < 2) return "";
  const seconds = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;
  const costs = [
    estimateColumn("Processor s a match", "cpu_s", seconds),
    estimateColumn("Processor s needed", "cpu_s_needed", seconds),
  ];
  const columns = [
    { title: "Scenario", kind: "text scenario", cell: (/** @type {Row} */ row) => row.scenario },
    estimateColumn("Spread", "spread", figure),
    { ...estimateColumn("Matches needed", "matches_needed", figure), smallFirst: true },
    estimateColumn("At max_ticks", "at_max_ticks", (share) => percent(share, 0)),
    ...(rows.some((row) => row.cpu_s > 0) ? costs : []),
    countColumn("Played", "matches", "wide-only"),
  ];
  return section(
    "boards",
    "Boards",
    "The spread is the deviation of the bots' true ratings, in Elo. Needed is what it takes to tell two typical bots apart. Under each figure is its 95% interval.",
    noteOn(tournament, "boards", "finding"),
    stacked(dataTable(columns, rows, "sort-boards")),
  );
}
