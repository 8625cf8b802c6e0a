// The tables of one bot's statistics.

/** @type {[table: string, name: string, title: string, decimals: number][]} */
const PROFILE = [
  ["profiles", "ticks_alive", "Ticks alive", 0],
  ["profiles", "length", "Final length", 1],
  ["profiles", "apples", "Apples a match", 1],
  ["profiles", "kills", "Kills a match", 2],
  ["habits", "growth_per_tick", "Growth a tick", 3],
  ["habits", "sprints_per_tick", "Sprints a tick", 3],
  ["habits", "crossings_per_tick", "Crossings a tick", 3],
  ["habits", "cpu_ms_per_move", "Processor ms a move", 3],
];

/** @param {Tournament} tournament @param {number} bot */
function profileFacts(tournament, bot) {
  const { wins, draws, matches } = tournament.standings[bot];
  const [order] = tournament.rows("orders", bot);
  const ranks = ["survival", "length", "kills"].map((key) => `#${order[`by_${key}`]}`);
  /** @type {[string, string, string?][]} */
  const facts = PROFILE.map(([table, name, title, decimals]) => {
    const [row] = tournament.rows(table, bot);
    return [
      title,
      figure(row[name], decimals),
      rangeOf(row, name, (value) => figure(value, decimals)),
    ];
  });
  return factList([
    ["Wins", figure(wins), `of ${figure(matches)}; ${figure(draws)} drawn`],
    ...facts,
    ["Rank by one key", ranks.join(" "), "survival, length, kills"],
  ]);
}

/** Lists all opponents, starting with those that the bot does worst against. @param {Tournament} tournament @param {number} bot */
function opponentList(tournament, bot) {
  const { matrix, database } = tournament.data;
  const rows = tournament.standings
    .flatMap((opponent, number) => {
      const met = tournament.meeting(bot, number);
      return met ? [{ opponent, ...met }] : [];
    })
    .sort((a, b) => a.score - b.score || b.matches - a.matches);
  /** @type {Column[]} */
  const columns = [
    {
      title: "Opponent",
      kind: "text",
      cell: (row) => botLink(row.opponent),
      key: (row) => row.opponent.number,
      smallFirst: true,
    },
    countColumn("Matches", "matches"),
    ...shareColumns("Score", "score"),
  ];
  const rest = `The page compares only the best ${matrix.size} bots. All opponents: snakeladder stats ${database} NAME`;
  return element(
    "div",
    { class: "opponents" },
    bot < matrix.size
      ? element(
          "p",
          {},
          link("Its row in the matrix", { "head-to-head": tournament.standings[bot].label }),
        )
      : "",
    rows.length > 0 ? dataTable(columns, rows, "sort") : "",
    matrix.size < tournament.ranked ? remark(rest) : "",
  );
}

/** Gives a match's number, as a link if it can be watched. @param {Tournament} tournament @param {Row} row @param {string | null} bot */
function matchLink(tournament, { match_id: id, seat }, bot) {
  return tournament.hasReplay(id) ? watchLink(id, bot, seat, String(id)) : String(id);
}

/** @param {Tournament} tournament @param {number} bot */
function lossTable(tournament, bot) {
  const rows = tournament.rows("losses", bot);
  if (rows.length === 0) return remark("It has not lost.");
  /** @type {Column[]} */
  const columns = [
    { title: "Match", cell: (row) => matchLink(tournament, row, tournament.standings[bot].label) },
    textColumn("How", (row) => describeDeath(row.cause, row.killed_by)),
    countColumn("Tick", "tick"),
    textColumn("Winner", (row) => row.winner),
  ];
  // An author has no database to run the command on.
  const advice =
    tournament.data.author === null
      ? ` ${tournament.commandFor("MATCH_ID")} writes a page for one.`
      : "";
  return element(
    "div",
    { class: "losses" },
    dataTable(columns, rows),
    rows.every((row) => tournament.hasReplay(row.match_id))
      ? ""
      : remark(`This page has no room for the matches without a link.${advice}`),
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
    estimateColumn("Mean", "mean", digits),
  ];
  return dataTable(columns, tournament.rows("metrics", bot));
}

/** @param {Tournament} tournament @param {number} bot @returns {(Node | string)[]} */
function botTables(tournament, bot) {
  /** @param {string} title @param {(Node | string)[]} content */
  const part = (title, ...content) => element("div", {}, element("h3", {}, title), ...content);
  const deathColumns = [
    textColumn("End", (row) => (row.kind ? `${row.cause}, ${row.kind}` : row.cause)),
    countColumn("Matches", "matches"),
    ...shareColumns("Share", "share"),
  ];
  const rounds = tournament.rows("rounds", bot);
  const hasMetrics = tournament.rows("metrics", bot).length > 0;
  const noteOnMetrics = noteOn(tournament, "metrics");
  return [
    part("Telling losses", lossTable(tournament, bot)),
    rounds.length > 0
      ? part("Its rounds", dataTable([countColumn("Round", "round"), ...swissColumns()], rounds))
      : "",
    part("Its play", profileFacts(tournament, bot), remark("Under each mean is its 95% interval.")),
    sideBySide(
      part("Opponents, the hardest first", opponentList(tournament, bot)),
      element(
        "div",
        {},
        part("How its matches end", dataTable(deathColumns, tournament.rows("deaths", bot))),
        part("What decided its matches", decidedByTable(tournament, bot)),
      ),
    ),
    hasMetrics || noteOnMetrics
      ? part("Its own figures", hasMetrics ? metricTable(tournament, bot) : "", noteOnMetrics)
      : "",
  ];
}
