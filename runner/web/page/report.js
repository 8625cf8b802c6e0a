// Puts the report together.

/** @param {string} id @param {string} title @param {string} explanation @param {Node[]} content */
function section(id, title, explanation, ...content) {
  return element("section", { id }, element("h2", {}, title), remark(explanation), ...content);
}

/** @param {Node[]} sections */
function sideBySide(...sections) {
  return element("div", { class: "pair" }, ...sections);
}

/** @param {Tournament} tournament */
function headToHeadSection(tournament) {
  const { labels, matrix } = tournament.data;
  const surprises = tournament.rows("surprises");
  const cycles = tournament.rows("cycles");
  const surpriseColumns = [
    textColumn("Bot", (row) => labels[row.bot]),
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
    ...headToHeadMap(tournament),
    element("h3", {}, "Better than the ratings predict"),
    surprises.length > 0
      ? dataTable(surpriseColumns, surprises)
      : remark("No pair, beyond what chance would give."),
    element("h3", {}, "Rock, paper, scissors"),
    ...(cycles.length > 0
      ? [remark("The third beats the first again."), dataTable(cycleColumns, cycles)]
      : [remark("No three bots clearly beat each other in a circle.")]),
    ...noteOn(tournament, "cycles"),
    element("h3", {}, "Equilibrium"),
    remark(
      "The mixture of bots that no bot beats on average. Bots that are not listed have no share.",
    ),
    equilibriumTable(tournament),
    ...noteOn(tournament, "equilibrium"),
  );
}

/** @param {Replay[]} replays */
function replaySection(replays) {
  const explanation =
    "Some of the bots' telling losses. The organiser can make a page for any other match with: snakeladder replay DB MATCH_ID -o FILE.html";
  if (replays.length === 0) {
    return {
      root: section(
        "replays",
        "Replays",
        explanation,
        remark("These matches are too long to fit here."),
      ),
      watch: () => {},
    };
  }
  const viewer = new Viewer(replays[0]);
  const options = replays.map((replay) =>
    element("option", { value: String(replay.id) }, replayTitle(replay)),
  );
  const choice = element("select", { "aria-label": "Match" }, ...options);
  choice.addEventListener("change", () => viewer.load(replays[choice.selectedIndex]));
  const root = section("replays", "Replays", explanation, choice, viewer.root);
  /** @param {number} id */
  const watch = (id) => {
    choice.value = String(id);
    viewer.load(replays[choice.selectedIndex]);
    root.scrollIntoView();
    viewer.root.focus({ preventScroll: true });
    viewer.play(true);
  };
  return { root, watch };
}

/** @param {Tournament} tournament */
function rulesSection(tournament) {
  const { labels, settings } = tournament.data;
  /** @type {Record<string, string>} */
  const measures = { draws: "were drawn", max_ticks: "hit max_ticks", forfeits: "had a forfeit" };
  const versions = [
    textColumn("Bot", (row) => labels[row.bot]),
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

function openLinkedBot() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    target.scrollIntoView();
  }
}

function showReport() {
  const tournament = new Tournament(pageData());
  const { data, ranked } = tournament;
  if (ranked === 0) {
    const explanation =
      data.matches === 0
        ? "This database is empty: it holds no matches."
        : "None of the config's bots has played. The option --all lists the earlier ones.";
    showPage(data.title, section("empty", "No matches yet", explanation));
    return;
  }
  const comparison = new Comparison(ranked);
  const replays = replaySection(data.replays);
  const bots = [...Array(ranked).keys()].map((bot) => botSection(tournament, bot, replays.watch));
  bots[0].open = true;
  const links = {
    leaderboard: "Leaderboard",
    history: "Charts",
    "head-to-head": "Head to head",
    replays: "Replays",
    bots: "Bots",
    rules: "Rules",
  };
  const charted = "Of the bots ticked in the leaderboard.";
  showPage(
    data.title,
    remark(`${counted(ranked, "bot")}, ${counted(data.matches, "match", "matches")}, ${data.date}`),
    ...data.notes.map((note) => element("p", { class: "warning" }, note)),
    element(
      "nav",
      {},
      ...Object.entries(links).map(([id, title]) => element("a", { href: `#${id}` }, title)),
    ),
    section(
      "leaderboard",
      "Leaderboard",
      "A lead of 100 Elo means a score of 64%. Ranks gives the places that a bot may truly have. A provisional bot has played too little, and comes last.",
      ...leaderboard(tournament, comparison),
      ...tournament.standings
        .filter((row) => row.disqualified !== null)
        .map((row) =>
          element(
            "p",
            { class: "warning" },
            `${data.labels[row.bot]} is disqualified: ${row.disqualified}`,
          ),
        ),
    ),
    ...(data.tables.bracket
      ? [
          section(
            "bracket",
            "Bracket",
            "Each bot's seed, and its wins in the pairing; a draw counts half.",
            bracket(tournament.rows("bracket")),
          ),
        ]
      : []),
    ...(data.scenarios.length > 1
      ? [
          section(
            "scenarios",
            "Scenarios",
            "The leaderboard weighs these equally. ▲ and ▼ mark a rating that differs significantly from the bot's others.",
            scenarioTable(tournament),
          ),
        ]
      : []),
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
    section(
      "deaths",
      "Causes of death",
      charted,
      deathChart(tournament, comparison),
      ...noteOn(tournament, "deaths"),
    ),
    headToHeadSection(tournament),
    sideBySide(
      section(
        "ferret-bots",
        "Ferret visits by bot",
        ranked > MOST_BARS
          ? `The ${MOST_BARS} most visited.`
          : "How often it comes to a cell of theirs.",
        ferretChart(tournament),
      ),
      section(
        "ferret-cells",
        "Ferret visits by cell",
        "Its steps in all matches, on a logarithmic scale.",
        ...ferretMaps(data.scenarios),
      ),
    ),
    replays.root,
    section(
      "bots",
      "Bots",
      "Under each mean is its 95% interval.",
      element("div", { class: ranked > 30 ? "scroll tall" : "" }, ...bots),
    ),
    rulesSection(tournament),
  );
  addEventListener("hashchange", openLinkedBot);
  openLinkedBot();
}

showReport();
