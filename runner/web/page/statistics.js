// The sections of the report that come from its statistics.

/** @param {Tournament} tournament @param {string} table */
function noteOn(tournament, table, kind = "muted") {
  const { note } = tournament.data.tables[table];
  return note ? [element("p", { class: kind }, note)] : [];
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
    true,
  );
}

/** @param {Tournament} tournament @param {Node[]} map */
function headToHeadSection(tournament, map) {
  const { matrix } = tournament.data;
  const surprises = tournament.rows("surprises");
  const cycles = tournament.rows("cycles");
  const surpriseColumns = [
    textColumn("Bot", (row) => tournament.names[row.bot]),
    textColumn("Against", (row) => row.opponent),
    ...shareColumns("Score", "score"),
    { title: "Predicted", cell: (/** @type {Row} */ row) => percent(row.expected) },
  ];
  const cycleColumns = [
    textColumn("Bot", (row) => row.first),
    textColumn("beats", (row) => row.second),
    textColumn("which beats", (row) => row.third),
  ];
  const which = matrix.size < tournament.ranked ? `The best ${matrix.size} bots` : "Bots";
  return section(
    "head-to-head",
    "Head to head",
    `The row's score against the column, in percent; a draw counts half. ${which} are in order of rank, from the top left.`,
    ...map,
    element("h3", {}, "Better than the ratings predict"),
    surprises.length > 0
      ? dataTable(surpriseColumns, surprises)
      : remark("No pair, beyond what chance would give."),
    element("h3", {}, "Rock, paper, scissors"),
    ...(cycles.length > 0
      ? [remark("The third beats the first again."), dataTable(cycleColumns, cycles)]
      : [remark("No three bots clearly beat each other in a circle.")]),
    ...noteOn(tournament, "cycles"),
    ...(tournament.hasPayoffs
      ? []
      : [element("h3", {}, "Equilibrium"), ...equilibriumParts(tournament)]),
  );
}

/** @param {Tournament} tournament */
function rulesSection(tournament) {
  const { settings } = tournament.data;
  /** @type {Record<string, string>} */
  const measures = { draws: "were drawn", max_ticks: "hit max_ticks", forfeits: "had a forfeit" };
  const versions = [
    textColumn("Bot", displayName),
    textColumn("Version", (row) => row.version ?? "could not play"),
    countColumn("Matches", "matches"),
  ];
  const shares = [
    textColumn("Matches that", (row) => measures[row.measure]),
    countColumn("Count", "matches"),
    ...shareColumns("Share", "share"),
  ];
  const seats = [textColumn("Seat", (row) => String(row.seat)), ...shareColumns("Score", "score")];
  return sideBySide(
    section(
      "rules",
      "Rules and versions",
      "What was played, by the config's keys.",
      factList(settings.map(([key, value]) => [key, value.replaceAll(",", ", ")])),
      boardTable(tournament.data.scenarios),
      dataTable(versions, tournament.standings),
    ),
    section(
      "fairness",
      "Fairness",
      "Bots take each seat in turn. A fair seat scores 50%.",
      dataTable(seats, tournament.rows("seats")),
      element("h3", {}, "How matches ended"),
      dataTable(shares, tournament.rows("fairness")),
    ),
  );
}

/** @param {Tournament} tournament @param {Comparison} comparison */
function statisticsSections(tournament, comparison) {
  const { data, ranked } = tournament;
  const map = headToHeadMap(tournament);
  const bots = [...Array(ranked).keys()].map((bot) => new BotSection(tournament, bot, map.showRow));
  const charted = "Of the bots ticked in the leaderboard.";
  const seeds = "Each bot's seed, and its wins in the pairing; a draw counts half.";
  const weights =
    "The leaderboard weighs these equally. ▲ and ▼ mark a rating that differs significantly from the bot's others.";
  const above = [
    data.tables.bracket
      ? section("bracket", "Bracket", seeds, bracket(tournament.rows("bracket")))
      : "",
    curveSections(tournament),
    ...(tournament.hasPayoffs
      ? [
          sideBySide(
            invasionSection(tournament),
            section("equilibrium", "Equilibrium", "", ...equilibriumParts(tournament)),
          ),
          payoffSection(tournament),
        ]
      : []),
    factorSection(tournament, comparison),
    boardSection(tournament),
    data.scenarios.length > 1
      ? section(
          "scenarios",
          "Scenarios",
          weights,
          scenarioTable(tournament),
          ...noteOn(tournament, "scenarios"),
        )
      : "",
    sideBySide(
      section("history", "Ratings over time", charted, historyChart(tournament, comparison)),
      section(
        "survival",
        "Survival",
        "The chance of being alive, had the match gone on.",
        survivalChart(tournament, comparison),
        ...noteOn(tournament, "survival"),
      ),
    ),
    sideBySide(
      section(
        "deaths",
        "Causes of death",
        charted,
        deathChart(tournament, comparison, "cause"),
        ...noteOn(tournament, "deaths"),
      ),
      section(
        "kinds",
        "Kinds of death",
        "Trapped: no move would have lived. Contested: a rival took a free cell. Blunder: the cell was not free.",
        deathChart(tournament, comparison, "kind"),
      ),
    ),
    headToHeadSection(tournament, map.parts),
    ferretSections(tournament),
  ];
  const below = [
    rulesSection(tournament),
    data.machines.length > 0 ? new MachineSection(data.machines).root : "",
    section(
      "bots",
      "Bots",
      "Under each mean is its 95% interval.",
      ...bots.map(({ root }) => root),
    ),
  ];
  return { above, below, bots };
}
