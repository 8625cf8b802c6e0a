// A knockout's bracket, and the columns that a contest adds to the leaderboard.

/** Empty unless it is a contest. @param {Row} first @param {Row} second */
function contestResult(first, second) {
  const name = displayName(first);
  if (first.reached === "champion") return `${name} has won the final. By the ratings, `;
  if (first.points === undefined) return "";
  const how = first.rank === second.rank ? "shares first place" : "is first";
  return `${name} ${how}, with ${figure(first.points, 2)} points. By the ratings, `;
}

/** @param {string[]} columns The ranking's. @returns {Column[]} */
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

/** @param {Row[]} pairings */
function bracket(pairings) {
  const stages = [...new Set(pairings.map((pairing) => pairing.stage))];
  const rounds = stages.map((stage) =>
    element(
      "div",
      { class: "round" },
      element("h3", {}, stage),
      element("div", {}, ...pairings.filter((pairing) => pairing.stage === stage).map(pairingBox)),
    ),
  );
  return element("div", { class: "bracket" }, ...rounds);
}
