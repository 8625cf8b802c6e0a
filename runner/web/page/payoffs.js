// How a bot's score depends on who else sits at the table.

/** Lets the reader choose a scenario, if there are several. @param {string} key @param {string} label @param {TableSetting[]} settings @param {() => void} changed */
function settingChoice(key, label, settings, changed) {
  const made = addressChoice(
    key,
    label,
    settings.map(({ scenario }) => [scenario, scenario]),
    changed,
  );
  made.hidden = settings.length < 2;
  return made;
}

/** Gives a row for each lineup of the bot. Its `opponents` are pairs of a bot and its copies. @param {TableSetting} setting @param {number} bot @returns {Row[]} */
function payoffsOf({ lineups }, bot) {
  return lineups.flatMap(([matches, ...members]) => {
    const own = members.find(([member]) => member === bot);
    if (!own) return [];
    const [score, low, high] = own.slice(2).map((thousandths) => thousandths / 1000);
    const opponents = members
      .map(([member, copies]) => [member, member === bot ? copies - 1 : copies])
      .filter(([, copies]) => copies > 0);
    return [{ opponents, matches, score, score_low: low, score_high: high }];
  });
}

/**
 * Charts the scores of two bots at the tables that hold nobody else, against the number of
 * opponents that are the first bot.
 * @param {Tournament} tournament @param {TableSetting} setting @param {number[]} pair
 */
function payoffChart({ names }, setting, pair) {
  /** @param {number} bot */
  const amongItsOwn = (bot) => ({
    opponents: [[bot, setting.players - 1]],
    score: 0.5,
    score_low: 0.5,
    score_high: 0.5,
  });
  /** @param {number} bot @param {number} slot */
  const line = (bot, slot) => ({
    name: names[bot],
    slot,
    points: [...payoffsOf(setting, bot), amongItsOwn(bot)]
      .filter((row) => row.opponents.every((/** @type {number[]} */ [one]) => pair.includes(one)))
      .map((row) => ({
        step: new Map(row.opponents).get(pair[0]) ?? 0,
        y: 100 * row.score,
        low: 100 * row.score_low,
        high: 100 * row.score_high,
        note: scoreText(row),
      }))
      .sort((a, b) => a.step - b.step),
  });
  const steps = [...Array(setting.players).keys()].map(String);
  const [one, other] = pair.map((bot) => shortened(names[bot], 14));
  return chart("Payoffs of two bots", () =>
    intervalChart(pair.map(line), steps, `opponents that are ${one}, not ${other}`, "score, %"),
  );
}

/** @param {Tournament} tournament @param {TableSetting} setting @param {number} bot */
function payoffTable({ names }, setting, bot) {
  /** @param {Row} row */
  const opponents = (row) =>
    row.opponents
      .map((/** @type {number[]} */ [one, copies]) => `${copies}\u00a0${names[one]}`)
      .join(" + ");
  const columns = [
    textColumn("Opponents", opponents),
    ...shareColumns("Score", "score"),
    countColumn("Matches", "matches", "wide-only"),
  ];
  const rows = payoffsOf(setting, bot).sort((a, b) => a.score - b.score);
  const table = dataTable(columns, rows, "sort-payoffs");
  table.classList.add("short");
  return [element("h3", {}, `${names[bot]} at each table, the hardest first`), table];
}

/** @param {Tournament} tournament */
function payoffSection(tournament) {
  const { settings, note } = tournament.data.payoffs;
  /** @type {[string, string][]} */
  const bots = tournament.standings
    .slice(0, tournament.ranked)
    .map(({ label }, bot) => [label, tournament.names[bot]]);
  const drawing = element("div");
  const fill = () => {
    const setting = settings[scenario.selectedIndex];
    // A bot cannot be its own rival, so the next one takes that place.
    if (rival.value === bot.value) rival.selectedIndex = (bot.selectedIndex + 1) % bots.length;
    drawing.replaceChildren(
      sideBySide(
        payoffChart(tournament, setting, [bot.selectedIndex, rival.selectedIndex]),
        element("div", {}, ...payoffTable(tournament, setting, bot.selectedIndex)),
      ),
    );
  };
  const redraw = () => {
    fill();
    drawCharts();
  };
  const bot = addressChoice("payoffs-of", "Bot of the payoffs", bots, redraw);
  const rival = addressChoice("rival", "Its rival", bots, redraw);
  const scenario = settingChoice("payoffs-in", "Scenario of the payoffs", settings, redraw);
  fill();
  return section(
    "payoffs",
    "Payoffs",
    "The chart has the tables of two bots alone, with 95% intervals. At each mix of opponents, the bot with the higher line is the better choice. Among its own copies a bot scores 50%.",
    element("p", { class: "controls" }, bot, "and", rival, scenario),
    drawing,
    note && remark(note),
  );
}
