// The view of each bot's score against each other. #head-to-head=NAME marks that bot's row.

/** @param {Tournament} tournament @param {number} bot @param {number} opponent */
function describeMeeting(tournament, bot, opponent) {
  const { names } = tournament;
  const met = tournament.meeting(bot, opponent);
  const pair = `${names[bot]} against ${names[opponent]}`;
  if (!met) return bot === opponent ? names[bot] : `${pair}: never met`;
  return (
    `${pair}: ${scoreText(met)} in ` +
    `${counted(met.matches, "match", "matches")}; the ratings predict ${percent(met.expected)}`
  );
}

/** @param {Tournament} tournament @returns {View} */
function headToHeadView(tournament) {
  const { matrix } = tournament.data;
  const { root, grid, readout, goTo } = scoreGrid(
    tournament.names.slice(0, matrix.size),
    "Head to head",
    (bot, opponent) => tournament.meeting(bot, opponent),
    (bot, opponent) => describeMeeting(tournament, bot, opponent),
  );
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
  const made = section(
    "head-to-head",
    "Head to head",
    `The row's score against the column, in percent; a draw counts half. ${which} are in order of rank, from the top left.`,
    root,
    readout,
    colourScale("row loses", "row wins", scoreColour),
    element("h3", {}, "Better than the ratings predict"),
    surprises.length > 0
      ? dataTable(surpriseColumns, surprises)
      : remark("No pair, beyond what chance would give."),
    element("h3", {}, "Rock, paper, scissors"),
    ...(cycles.length > 0
      ? [remark("The third beats the first again."), dataTable(cycleColumns, cycles)]
      : [remark("No three bots clearly beat each other in a circle.")]),
    noteOn(tournament, "cycles"),
    ...(tournament.hasPayoffs
      ? []
      : [element("h3", {}, "Equilibrium"), ...equilibriumParts(tournament)]),
  );
  const view = { title: "Head to head", parts: [made] };
  const marked = standingCalled(tournament.standings, addressText("head-to-head"))?.number;
  if (marked === undefined || marked >= matrix.size) return view;
  return { ...view, focus: grid, start: () => goTo(marked === 0 ? 1 : 0, marked, true) };
}
