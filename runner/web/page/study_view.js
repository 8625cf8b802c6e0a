// The view of a study: what depends on the scenario, and on who else sits at the table.

/** @param {Known} known */
function isStudy({ tournament }) {
  return tournament !== null && (tournament.hasPayoffs || tournament.data.scenarios.length > 1);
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
      const text = ratingText(row);
      return row.significant
        ? element("strong", {}, `${row.difference > 0 ? "▲" : "▼"} ${text}`)
        : text;
    },
  });
  const columns = [textColumn("Bot", displayName), ...scenarios.map(column)];
  const bots = new Set(tournament.rows("scenarios").map((row) => row.bot));
  return dataTable(
    columns,
    tournament.standings.filter(({ number: bot }) => bots.has(bot)),
    "sort",
  );
}

/** @param {Tournament} tournament @returns {View} */
function studyView(tournament) {
  const weights =
    "The leaderboard weighs these equally. ▲ and ▼ mark a rating that differs significantly from the bot's others.";
  const mixtures = () => [
    sideBySide(
      invasionSection(tournament),
      section("equilibrium", "Equilibrium", "", ...equilibriumParts(tournament)),
    ),
    payoffSection(tournament),
  ];
  const scenarios = () => [
    factorSection(tournament),
    boardSection(tournament),
    section(
      "scenarios",
      "Scenarios",
      weights,
      scenarioTable(tournament),
      noteOn(tournament, "scenarios"),
    ),
  ];
  const parts = [
    ...(tournament.hasPayoffs ? mixtures() : []),
    ...(tournament.data.scenarios.length > 1 ? scenarios() : []),
  ];
  const absence = "This tournament has one scenario, and no table with copies of a bot.";
  return { title: "Study", parts: parts.length > 0 ? parts : [section("study", "Study", absence)] };
}
