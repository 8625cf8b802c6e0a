// One bot's part of the report. It is filled in when it is first opened.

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

/** Lists all opponents, starting with those that the bot does worst against. @param {Tournament} tournament @param {number} bot @param {(bot: number) => void} showRow */
function opponentList(tournament, bot, showRow) {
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
          button("Show its row in the matrix", () => showRow(bot)),
        )
      : "",
    rows.length > 0 ? dataTable(columns, rows, true) : "",
    matrix.size < tournament.ranked ? remark(rest) : "",
  );
}

/** @param {Tournament} tournament @param {number} bot */
function lossTable(tournament, bot) {
  const rows = tournament.rows("losses", bot);
  if (rows.length === 0) return remark("It has not lost.");
  /** @param {Row} row */
  const replay = ({ match_id: id, seat }) => {
    if (tournament.hasReplay(id)) return watchLink(id, tournament.standings[bot].label, seat);
    // An author has no database to run the command on.
    if (tournament.data.author !== null) return element("small", {}, "Not on this page");
    const command = element("code", {}, tournament.commandFor(id));
    return element("small", {}, "No room on this page: ", command);
  };
  /** @type {Column[]} */
  const columns = [
    { title: "Match", cell: (row) => String(row.match_id) },
    textColumn("How", describeLoss),
    countColumn("Tick", "tick"),
    textColumn("Winner", (row) => row.winner),
    { title: "Replay", kind: "text", cell: replay },
  ];
  return element("div", { class: "losses" }, dataTable(columns, rows));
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

/** The traceback is at the end, so that is what shows. @param {string} text */
function endOfStderr(text) {
  const lines = text.trimEnd().split("\n");
  const earlier = lines.splice(0, lines.length - 12);
  const more = element(
    "details",
    {},
    element("summary", {}, counted(earlier.length, "earlier line")),
    element("pre", {}, earlier.join("\n")),
  );
  return [
    remark("Its stderr ends:"),
    earlier.length > 0 ? more : "",
    element("pre", { class: "end" }, lines.join("\n")),
  ];
}

/** @param {Tournament} tournament @param {number} bot */
function forfeitNotes(tournament, bot) {
  const nothing = tournament.data.isPublic ? STDERR_LEFT_OUT : "It wrote nothing to stderr.";
  return unpack(tournament.data.forfeitNotes)
    .filter((note) => note.bot === tournament.standings[bot].label)
    .flatMap((note) => [
      element("h3", {}, `Forfeit by ${note.cause} in match ${note.match_id}: ${note.how}`),
      ...(note.stderr ? endOfStderr(note.stderr) : [remark(nothing)]),
    ]);
}

/** @param {Row} standing */
function versionRemark({ version, old_version: old, old_elo: elo, old_matches: matches }) {
  return old === null
    ? remark(`Version ${version}.`)
    : remark(
        `The new version is ${version}. The old one, ${old}, has ${figure(elo)} Elo from ${counted(matches, "match", "matches")}.`,
      );
}

class BotSection {
  /** @param {Tournament} tournament @param {number} bot @param {(bot: number) => void} showRow */
  constructor(tournament, bot, showRow) {
    const { rank, elo, error, bound, label } = tournament.standings[bot];
    const summary = element(
      "summary",
      {},
      element(
        "strong",
        {},
        rank === null
          ? `${tournament.names[bot]} (reference)`
          : `#${rank} ${tournament.names[bot]}`,
      ),
      element("span", { class: "muted" }, ` · ${uncertainFigure(bound, elo, error, 1)}`),
    );
    this.label = label;
    this.root = element("details", { "data-bot": label }, summary);
    this.parts = () => botParts(tournament, bot, showRow);
    this.root.addEventListener("toggle", () => this.setOpen(this.root.open));
  }

  /** Fills the section at once, so that the page has its height before it is scrolled. @param {boolean} open */
  setOpen(open) {
    if (open && this.root.childElementCount === 1) this.root.append(...this.parts());
    this.root.open = open;
  }
}

/** @param {Tournament} tournament @param {number} bot @param {(bot: number) => void} showRow */
function botParts(tournament, bot, showRow) {
  const standing = tournament.standings[bot];
  /** @param {string} title @param {Node} content */
  const part = (title, content) => element("div", {}, element("h3", {}, title), content);
  const deathColumns = [
    textColumn("End", (row) => row.cause),
    textColumn("Kind", (row) => row.kind ?? ""),
    countColumn("Matches", "matches"),
    ...shareColumns("Share", "share"),
  ];
  const allMatches = element(
    "a",
    { href: addressOf({ matches: standing.label }) },
    "All its matches",
  );
  return [
    versionRemark(standing),
    profileFacts(tournament, bot),
    part("Telling losses", lossTable(tournament, bot)),
    tournament.isServed ? element("p", {}, allMatches) : "",
    sideBySide(
      part("Opponents, the hardest first", opponentList(tournament, bot, showRow)),
      element(
        "div",
        {},
        part("How its matches end", dataTable(deathColumns, tournament.rows("deaths", bot))),
        part("What decided its matches", decidedByTable(tournament, bot)),
      ),
    ),
    tournament.rows("metrics", bot).length > 0
      ? part("Its own figures", metricTable(tournament, bot))
      : "",
    ...(tournament.data.author === null ? forfeitNotes(tournament, bot) : []),
  ];
}
