// The view of the leaderboard, with a contest's course and the news. Its keys are `find` and `sort`.

const MOST_WITHOUT_SEARCH = 15;

/** An interval with a bound runs on to the edge of its cell. @param {Row[]} standings @returns {(row: Row) => Node} */
function intervalDrawer(standings) {
  const ranked = rankedAmong(standings);
  const low = Math.min(...ranked.map((row) => row.elo - (row.bound === "upper" ? 0 : row.error)));
  const high = Math.max(...ranked.map((row) => row.elo + (row.bound === "lower" ? 0 : row.error)));
  const span = high - low || 1;
  /** @param {string} kind @param {number} elo */
  const mark = (kind, elo, width = 0) => intervalMark(kind, (elo - low) / span, width / span);
  return ({ elo, error, bound }) => {
    if (elo === null) return element("span");
    const from = bound === "upper" ? low : elo - error;
    const to = bound === "lower" ? high : elo + error;
    const title =
      bound === null ? `${figure(from)} to ${figure(to)}` : boundText(bound, elo, error);
    return element(
      "div",
      { class: "interval", title },
      low <= 0 && high >= 0 ? mark("zero", 0) : "",
      mark("range", from, to - from),
      bound === null ? mark("point", elo) : "",
    );
  };
}

/** @param {Row} row */
function rankRange({ rank_low: best, rank_high: worst }) {
  return best === worst ? `${best}` : `${best}–${worst}`;
}

/** Gives what a reader must know about a bot's rating, in a few words each. @param {Row} standing @param {Tournament | null} tournament */
function remarksOn(standing, tournament) {
  const { label, elo, version, disqualified, provisional, reference, status, edit } = standing;
  const role = new Map(Object.entries(tournament?.data.answer?.roles ?? {})).get(label);
  const remarks = role ? [role] : [];
  if (disqualified !== null) remarks.push(`disqualified: ${disqualified}`);
  else if (elo === null)
    remarks.push(
      `unranked: ${version === null ? "it cannot be built or started" : "no match counts"}`,
    );
  else if (provisional) remarks.push("provisional");
  if (reference) remarks.push("reference");
  if (status === "benched") remarks.push("benched");
  if (status === "build_failed")
    remarks.push("its latest upload cannot play, so this is an earlier one");
  else if (edit && disqualified === null) remarks.push(edit);
  return remarks;
}

/** The mark leads to the forfeits that can be watched. @param {Row} standing */
function forfeitMark({ label, forfeits, matches }) {
  if (!forfeits) return "";
  const text = `${counted(forfeits, "forfeit")} in ${counted(matches, "match", "matches")}`;
  const mark = link(text, { matches: label, death: "forfeit" });
  return element("small", { class: "warning forfeits" }, mark);
}

/** Only a change that passes its error gets an arrow. @param {number} change @param {number} error @param {boolean} moved */
function changeText(change, error, moved) {
  const arrow = change > 0 ? "▲ " : "▼ ";
  return `${moved ? arrow : ""}${change >= 0.5 ? "+" : ""}${figure(change)} ± ${figure(error)}`;
}

/** @returns {Column} */
function changeColumn() {
  return {
    title: "Change",
    cell: (row) => (row.change === null ? "" : changeText(row.change, row.change_error, row.moved)),
    key: (row) => row.change,
  };
}

/** @param {Known} known @returns {Column[]} */
function leaderboardColumns({ board, tournament }) {
  const names = board.ranking.columns;
  /** @param {Row} row */
  const name = (row) => {
    const remarks = remarksOn(row, tournament).join(" · ");
    return element(
      "span",
      {},
      botLink(row),
      remarks && element("small", {}, remarks),
      forfeitMark(row),
    );
  };
  const standings = standingsOf(board);
  /** A provisional bot comes last whatever its rating, so a lead over it would only puzzle. @param {Row} row */
  const hasLead = (row) =>
    row.lead !== null &&
    (row.provisional ||
      !standings.slice(row.number + 1).find(({ rank }) => rank !== null)?.provisional);
  /** @param {Row} row */
  const lead = (row) =>
    !hasLead(row) ? "" : uncertainFigure(row.lead_bound, row.lead, row.lead_error);
  /** @param {Row} row */
  const error = (row) =>
    row.bound === null ? figure(row.error, 1) : boundText(row.bound, row.elo, row.error);
  return [
    { ...countColumn("#", "rank"), smallFirst: true },
    { title: "Bot", kind: "text name", cell: name, key: displayName, smallFirst: true },
    ...contestColumns(names),
    { title: "Elo", cell: (row) => figure(row.elo, 1), key: (row) => row.elo },
    { title: "±", kind: "muted", cell: error, key: (row) => row.error },
    ...(names.includes("change") ? [changeColumn()] : []),
    { title: "95% range", kind: "drawn wide-only", cell: intervalDrawer(standings) },
    {
      title: "Ranks",
      kind:
        names.includes("change") || contestColumns(names).length > 0 ? "muted wide-only" : "muted",
      cell: (row) => (row.rank === null ? "" : rankRange(row)),
      key: (row) => row.rank_low,
      smallFirst: true,
    },
    { title: "Lead", kind: "muted wide-only", cell: lead, key: (row) => row.lead },
    countColumn("Matches", "matches", "wide-only"),
    countColumn("Wins", "wins", "wide-only"),
    countColumn("Draws", "draws", "wide-only"),
  ];
}

/** A search ignores case and accents, and wants all its words. @param {Row[]} standings @param {string} search */
function standingsFound(standings, search) {
  /** @param {string} text */
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(search).split(/\s+/);
  return standings.filter(({ label }) => words.every((word) => plain(label).includes(word)));
}

class Leaderboard {
  /** @param {Known} known */
  constructor(known) {
    this.known = known;
    this.verdict = element("div");
    this.table = element("div");
    this.search = element("input", {
      type: "search",
      placeholder: "Find a bot",
      "aria-label": "Find a bot",
    });
    this.search.value = addressText("find");
    this.search.addEventListener("input", () => {
      changeAddress({ find: this.search.value || null });
      this.show(this.known);
    });
    this.found = element("span", { class: "muted", "aria-live": "polite" });
    this.finder = element("p", {}, this.search, " ", this.found);
    const explanation =
      "A lead of 100 Elo means a score of 64%. ± is the 95% error. A bot that won or lost everything has only a bound, such as > 725. Ranks are the places that a bot may truly have, and Lead is its gap to the next. A provisional bot has played too little, and comes last. A reference is rated, but takes no rank.";
    this.root = section(
      "leaderboard",
      "Leaderboard",
      "",
      this.verdict,
      this.finder,
      this.table,
      remark(explanation),
    );
  }

  /** @param {Known} known */
  show(known) {
    this.known = known;
    const { board } = known;
    replaceIfChanged(
      this.verdict,
      isExperiment(known)
        ? remark("This table rates all stored matches. It is not this experiment's result.")
        : element("p", { class: "verdict" }, board.verdict),
      ...board.notes.map(warning),
    );
    const standings = standingsOf(board);
    const search = this.search.value.trim();
    const found = standingsFound(standings, search);
    this.finder.hidden = standings.length <= MOST_WITHOUT_SEARCH && this.search.value === "";
    replaceIfChanged(
      this.found,
      search && (found.length > 0 ? counted(found.length, "bot") : "no match"),
    );
    replaceIfChanged(this.table, dataTable(leaderboardColumns(known), found, "sort"));
  }
}

/** @param {Known} known @returns {View} */
function leaderboardView(known) {
  const leaderboard = new Leaderboard(known);
  const contest = element(
    "div",
    {},
    ...(known.tournament ? contestSections(known.tournament) : []),
  );
  const movers = sideBySide();
  const news = element("div");
  const machines = new MachineSection([]);
  /** @param {Known} newer */
  const update = (newer) => {
    const { board, tournament, live } = newer;
    const standings = standingsOf(board);
    leaderboard.show(newer);
    if (isBracketBehind({ ...newer, tournament: known.tournament }))
      replaceIfChanged(contest, section("waiting", "Bracket", WAITING));
    replaceIfChanged(movers, ...(live?.movers ?? []).map((one) => moverSection(one, standings)));
    replaceIfChanged(news, ...newsSection(board.news));
    machines.show(live?.status.machines ?? tournament?.data.machines ?? []);
  };
  update(known);
  return {
    title: "Leaderboard",
    parts: [leaderboard.root, contest, movers, news, machines.root],
    update,
  };
}
