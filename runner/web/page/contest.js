// A contest's bracket or rounds, and the columns that it adds to the leaderboard.

/** @param {string[]} columns The names of the ranking's columns. @returns {Column[]} */
function contestColumns(columns) {
  if (columns.includes("reached"))
    return [{ title: "Reached", kind: "words", cell: (row) => row.reached ?? "" }];
  if (!columns.includes("points")) return [];
  return [
    { title: "Points", cell: (row) => figure(row.points, 2), key: (row) => row.points },
    {
      title: "Tie-break",
      kind: "wide-only",
      cell: (row) => figure(row.tiebreak, 2),
      key: (row) => row.tiebreak,
    },
  ];
}

/** @param {Row} pairing */
function pairingBox(pairing) {
  /** @type {Record<string, string>} */
  const rules = { seed: "level: the better seed", forfeits: "level: fewer forfeits" };
  const sides = ["first", "second"].map((side) => {
    const name = pairing[side] ?? (pairing.decided_by === "bye" ? "bye" : "not known yet");
    const won = pairing[side] !== null && pairing[side] === pairing.winner;
    return element(
      "div",
      { class: won ? "side won" : "side" },
      element("small", {}, String(pairing[`${side}_seed`] ?? "")),
      element("span", { title: name }, name),
      String(pairing[`${side}_score`] ?? ""),
    );
  });
  return element(
    "div",
    { class: "pairing" },
    ...sides,
    element("small", {}, rules[pairing.decided_by] ?? ""),
  );
}

/**
 * Gives the pairings of each stage, in rows. A stage that is played no later than the one before it
 * runs beside that one, as a losers' bracket does, so it starts a new row.
 * @param {Row[]} pairings
 */
function stagesInRows(pairings) {
  /** @type {Row[][][]} */
  const rows = [];
  let lastRound = Infinity;
  for (const name of new Set(pairings.map((pairing) => pairing.stage))) {
    const stage = pairings.filter((pairing) => pairing.stage === name);
    if (stage[0].round <= lastRound) rows.push([]);
    rows[rows.length - 1].push(stage);
    lastRound = stage[0].round;
  }
  return rows;
}

/** @param {Row[]} pairings */
function bracket(pairings) {
  /** @param {Row[]} stage */
  const column = (stage) =>
    element(
      "div",
      { class: "round" },
      element("h3", {}, stage[0].stage),
      element("div", {}, ...stage.map(pairingBox)),
    );
  const rows = stagesInRows(pairings).map((stages) =>
    element("div", { class: "bracket" }, ...stages.map(column)),
  );
  return element("div", {}, ...rows);
}

/** Gives the columns that a round of a Swiss and a bot's course through it share. @returns {Column[]} */
function swissColumns() {
  return [
    textColumn("Against", (row) => (row.bye ? "bye" : row.opponents)),
    { title: "Points", cell: (row) => figure(row.points, 2) },
    { title: "Total", cell: (row) => figure(row.total, 2) },
  ];
}

/** Shows one round of a Swiss, which is the latest unless the address names another. @param {Tournament} tournament */
function roundSection(tournament) {
  const rows = tournament.rows("rounds");
  const rounds = [...new Set(rows.map((row) => String(row.round)))].reverse();
  /** @type {Column[]} */
  const columns = [
    countColumn("#", "table"),
    { title: "Bot", kind: "text", cell: (row) => botLink(tournament.standings[row.bot]) },
    ...swissColumns(),
  ];
  const pairings = element("div");
  const fill = () =>
    pairings.replaceChildren(
      dataTable(
        columns,
        rows.filter(({ round }) => round === Number(picker.value)),
      ),
      link(`The matches of round ${picker.value}`, { matches: "", round: picker.value }),
    );
  const picker = addressChoice(
    "round",
    "Round",
    rounds.map((round) => [round, `Round ${round}`]),
    fill,
  );
  fill();
  return section(
    "rounds",
    "Rounds",
    "",
    element("p", {}, picker),
    pairings,
    noteOn(tournament, "rounds"),
  );
}

/** A server's ranking may name the winner before its statistics have the final. @param {Known} known */
function isBracketBehind({ board, tournament }) {
  /** @param {Row[]} standings */
  const isWon = (standings) => standings.some(({ reached }) => reached === "champion");
  return tournament !== null && isWon(standingsOf(board)) && !isWon(tournament.standings);
}

/** @param {Tournament} tournament @returns {(Node | string)[]} */
function contestSections(tournament) {
  const seeds = "Each bot's seed, and its wins in the pairing; a draw counts half.";
  if (tournament.rows("bracket").length > 0)
    return [
      ageOf(tournament),
      section("bracket", "Bracket", seeds, bracket(tournament.rows("bracket"))),
    ];
  return tournament.rows("rounds").length > 0 ? [ageOf(tournament), roundSection(tournament)] : [];
}
