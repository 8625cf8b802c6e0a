// A contest's bracket, and the columns that it adds to the leaderboard.

/** Gives the start of a contest's verdict, or an empty text if there is no contest. @param {Row} first @param {Row} second */
function contestResult(first, second) {
  const name = displayName(first);
  if (first.reached === "champion") return `${name} has won the final. By the ratings, `;
  if (first.points === undefined) return "";
  const how = first.rank === second.rank ? "shares first place" : "is first";
  return `${name} ${how}, with ${figure(first.points, 2)} points. By the ratings, `;
}

/** @param {string[]} columns The names of the ranking's columns. @returns {Column[]} */
function contestColumns(columns) {
  if (columns.includes("reached")) return [textColumn("Reached", (row) => row.reached ?? "")];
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
