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
  ["habits", "ferret_visits_per_tick", "Ferret visits a tick", 3],
  ["habits", "cpu_ms_per_move", "Processor ms a move", 3],
];

/** @param {Tournament} tournament @param {number} bot */
function profileFacts(tournament, bot) {
  const { wins, draws, matches } = tournament.rows("ranking")[bot];
  const [order] = tournament.rows("orders", bot);
  const ranks = ["survival", "length", "kills", "ferret_visits"].map(
    (key) => `#${order[`by_${key}`]}`,
  );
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
    ["Rank by one key", ranks.join(" "), "survival, length, kills, ferret"],
  ]);
}

/** Its three best and three worst, or all if they are few. @param {Tournament} tournament @param {number} bot */
function opponentTable(tournament, bot) {
  const rows = tournament.data.labels
    .flatMap((opponent, number) => {
      const met = tournament.meeting(bot, number);
      return met ? [{ opponent, ...met }] : [];
    })
    .sort((a, b) => b.score - a.score);
  if (rows.length === 0) return remark("None in the head-to-head matrix.");
  const columns = [
    textColumn("Opponent", (row) => row.opponent),
    countColumn("Matches", "matches", "wide-only"),
    ...shareColumns("Score", "score"),
  ];
  return dataTable(columns, rows.length > 6 ? [...rows.slice(0, 3), ...rows.slice(-3)] : rows);
}

/** @param {Tournament} tournament @param {number} bot @param {(id: number) => void} watch */
function lossTable(tournament, bot, watch) {
  const rows = tournament.rows("losses", bot);
  if (rows.length === 0) return remark("It has not lost.");
  /** @param {Row} row */
  const watchButton = ({ match_id: id }) =>
    tournament.data.replays.some((replay) => replay.id === id)
      ? button("Watch", () => watch(id))
      : "";
  const columns = [
    textColumn("Match", (row) => String(row.match_id)),
    textColumn("Lost to", (row) => row.lost_to),
    textColumn("How", (row) => row.cause),
    countColumn("Tick", "tick"),
    { title: "Replay", cell: watchButton },
  ];
  return dataTable(columns, rows);
}

/** @param {Tournament} tournament @param {number} bot */
function forfeitNotes(tournament, bot) {
  return unpack(tournament.data.forfeitNotes)
    .filter((note) => note.bot === tournament.data.labels[bot])
    .flatMap((note) => [
      element("h3", {}, `Forfeit by ${note.cause} in match ${note.match_id}: ${note.how}`),
      note.stderr ? element("pre", {}, note.stderr) : remark("It wrote nothing to stderr."),
    ]);
}

/** @param {Tournament} tournament @param {number} bot @param {(id: number) => void} watch */
function botSection(tournament, bot, watch) {
  const { rank, elo, error, version } = tournament.rows("ranking")[bot];
  const summary = element(
    "summary",
    {},
    element("strong", {}, `#${rank} ${tournament.data.labels[bot]}`),
    element(
      "span",
      { class: "muted" },
      ` · ${figure(elo, 1)} ± ${figure(error, 1)} · version ${version}`,
    ),
  );
  const details = element("details", { id: `bot-${bot}` }, summary);
  /** @param {string} title @param {Node} content */
  const part = (title, content) => element("div", {}, element("h3", {}, title), content);
  const deathColumns = [
    textColumn("End", (row) => row.cause),
    countColumn("Matches", "matches"),
    ...shareColumns("Share", "share"),
  ];
  const fill = () =>
    details.append(
      profileFacts(tournament, bot),
      element(
        "div",
        { class: "pair" },
        part("How its matches end", dataTable(deathColumns, tournament.rows("deaths", bot))),
        part("Best and worst opponents", opponentTable(tournament, bot)),
      ),
      element(
        "div",
        { class: "pair" },
        part("What decided its matches", decidedByTable(tournament, bot)),
        tournament.rows("metrics", bot).length > 0
          ? part("Its own figures", metricTable(tournament, bot))
          : "",
      ),
      part("Telling losses", lossTable(tournament, bot, watch)),
      ...forfeitNotes(tournament, bot),
    );
  details.addEventListener("toggle", fill, { once: true });
  return details;
}
