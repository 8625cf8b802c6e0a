// Who invades whom, and the mixture in which nobody can.

// In a larger field, the equilibrium leaves out the bots that have no share.
const MOST_IN_EQUILIBRIUM = 12;

/** @param {Tournament} tournament @param {TableSetting} setting */
function invasionGrid(tournament, { scenario, players }) {
  const { names } = tournament;
  const { size } = tournament.data.matrix;
  const found = new Map(
    tournament
      .rows("invasion")
      .filter((row) => row.scenario === scenario && row.players === players)
      .map((row) => [`${row.invader} ${row.resident}`, row]),
  );
  /** @param {number} invader @param {number} resident */
  const cellAt = (invader, resident) => {
    const row = found.get(`${invader} ${resident}`);
    return row ? { score: row.score, isMarked: row.invades } : null;
  };
  /** @param {number} invader @param {number} resident */
  const describe = (invader, resident) => {
    if (invader === resident) return names[invader];
    const row = found.get(`${invader} ${resident}`);
    const table = `One ${names[invader]} among ${players - 1} ${names[resident]}`;
    if (!row) return `${table}: no figures`;
    return (
      `${table}: ${scoreText(row)} in ${counted(row.matches, "match", "matches")}` +
      (row.invades ? ", so it invades" : "")
    );
  };
  const { root, readout } = scoreGrid(names.slice(0, size), "Invasion", cellAt, describe);
  return [root, colourScale("repelled", "invades", scoreColour), readout];
}

/** @param {Tournament} tournament */
function invasionSection(tournament) {
  const { settings } = tournament.data.payoffs;
  const grid = element("div");
  const draw = () =>
    grid.replaceChildren(...invasionGrid(tournament, settings[picker.selectedIndex]));
  const picker = settingChoice("invasion-in", "Scenario of the invasions", settings, draw);
  draw();
  return section(
    "invasion",
    "Who invades whom",
    "The score of one snake of the row's bot, at a table where all others are the column's, in percent. ▲ marks a score that is significantly over 50: that bot invades.",
    element("p", {}, picker),
    grid,
    remark(tournament.data.tables.invasion.note.replace("`invades`", "▲")),
  );
}

/** Draws a share and its interval, on a scale from 0 to 100%. @param {Row} row */
function shareBar({ share, share_low: low, share_high: high }) {
  return element(
    "div",
    { class: "interval" },
    intervalMark("zero", 0),
    low === null ? "" : intervalMark("range", low, high - low),
    intervalMark("point", share),
  );
}

/** @param {Tournament} tournament */
function equilibriumParts(tournament) {
  const rows = tournament.rows("equilibrium");
  if (rows.length === 0) return [noteOn(tournament, "equilibrium")];
  const best = rows.reduce((one, other) => (other.gain > one.gain ? other : one));
  /** @param {number} gain */
  const gainText = (gain) => figure(gain, 3);
  /** @type {Column[]} */
  const columns = [
    textColumn("Bot", (row) => tournament.names[row.bot]),
    estimateColumn("Share", "share", percent),
    { title: "0 to 100%", kind: "drawn wide-only", cell: shareBar },
    estimateColumn("Gain", "gain", gainText),
  ];
  const verdict =
    best.gain < 0.0005
      ? "By these matches, no bot gains by leaving this mixture."
      : `By these matches, ${tournament.names[best.bot]} gains most by leaving this mixture: ${gainText(best.gain)}.`;
  const isListed = (/** @type {Row} */ row) =>
    rows.length <= MOST_IN_EQUILIBRIUM || row === best || row.share > 0 || row.share_high > 0.005;
  return [
    element("p", { class: "finding" }, `${verdict} ${tournament.data.tables.equilibrium.note}`),
    dataTable(columns, rows.filter(isListed)),
    remark(
      "This is the mixture of bots that no bot beats on average. A gain is a bot's score against it, from 0 to 1, less 0.5. Under each figure is its 95% interval." +
        (rows.every(isListed) ? "" : " Bots that are not listed have no share."),
    ),
  ];
}
