// The leaderboard, which also chooses the bots that the charts compare.

/** The bots in the charts, by their labels. Each keeps its colour while it is chosen. */
class Comparison extends EventTarget {
  constructor() {
    super();
    /** @type {(string | null)[]} */
    this.slots = PALETTE.map(() => null);
    this.readerHasChosen = false;
  }

  /** Until the reader chooses, this picks the best bots and the edited ones that have played least. @param {Row[]} standings */
  suggest(standings) {
    if (this.readerHasChosen) return;
    const ranked = rankedAmong(standings);
    const edited = ranked
      .slice(5)
      .filter((row) => row.age !== null)
      .sort((a, b) => a.matches - b.matches);
    const chosen = ranked.length > PALETTE.length ? [...ranked.slice(0, 5), ...edited] : ranked;
    this.slots = PALETTE.map((_, slot) => chosen[slot]?.label ?? null);
  }

  /** If every colour is taken, the bot with the last colour gives way. @param {string} label */
  toggle(label) {
    const chosen = this.slots.includes(label);
    const slot = this.slots.indexOf(chosen ? label : null);
    this.slots[slot < 0 ? this.slots.length - 1 : slot] = chosen ? null : label;
    this.readerHasChosen = true;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Tournament} tournament */
  chosen({ standings, ranked }) {
    return standings
      .slice(0, ranked)
      .map(({ label }, bot) => ({ bot, slot: this.slots.indexOf(label) }))
      .filter(({ slot }) => slot >= 0);
  }
}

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

/** Says who won, and how surely. @param {Row[]} standings */
function verdictOn(standings) {
  const [first, second] = standings.filter((row) => row.rank !== null);
  if (!second) return "";
  const [one, other] = [first, second].map(displayName);
  const { lead, lead_error: error, lead_bound: bound } = first;
  if (bound !== null) {
    const least = Math.floor(Math.abs(lead) - error);
    const [ahead, behind] = lead < 0 ? [other, one] : [one, other];
    const result =
      least >= 0
        ? `${ahead} is at least ${figure(least)} Elo ahead of ${behind}, so ${ahead} is the stronger`
        : `${ahead} is ahead of ${behind}, but the matches are too few to tell which is the stronger`;
    return `${contestResult(first, second)}${result}.`;
  }
  const gap = `${figure(Math.abs(lead))} Elo ${lead < 0 ? "behind" : "ahead of"} ${other}`;
  const interval = `the 95% interval of its lead is ${figure(lead - error)} to ${figure(lead + error)}`;
  const meaning =
    Math.abs(lead) > error
      ? `so ${lead > 0 ? one : other} is the stronger`
      : "so it is too close to call";
  return `${contestResult(first, second)}${one} is ${gap}: ${interval}, ${meaning}.`;
}

/** Gives the small print under a bot's name. @param {Row} row */
function remarkOn({
  elo: rating,
  reference,
  status,
  version: own,
  disqualified,
  provisional,
  forfeits,
  old_version: version,
  old_elo: elo,
  old_matches: matches,
}) {
  const remarks = [];
  if (disqualified !== null) remarks.push(`disqualified: ${disqualified}`);
  else if (rating === null)
    remarks.push(`unranked: ${own === null ? "it cannot be built or started" : "no match counts"}`);
  else if (provisional) remarks.push("provisional");
  if (reference) remarks.push("reference");
  if (status === "benched") remarks.push("benched");
  if (status === "build_failed")
    remarks.push("its latest upload cannot play, so this is an earlier one");
  if (forfeits > 0) remarks.push(counted(forfeits, "forfeit"));
  if (version !== null && disqualified === null && status !== "build_failed") {
    remarks.push(
      `new version; the old one has ${figure(elo)} Elo from ${counted(matches, "match", "matches")}`,
    );
  }
  return remarks.length > 0 ? element("small", {}, remarks.join(" · ")) : "";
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

class Leaderboard {
  /** @param {Comparison} comparison */
  constructor(comparison) {
    this.comparison = comparison;
    /** @type {(row: Row) => Node | string} */
    this.drawInterval = () => "";
    this.table = new DataTable([], true);
    this.columnNames = "";
    this.verdict = element("p", { class: "verdict" });
    this.search = element("input", {
      type: "search",
      placeholder: "Find a bot",
      "aria-label": "Find a bot",
    });
    this.search.addEventListener("input", () => this.filter());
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
      this.table.root,
      remark(explanation),
    );
    comparison.addEventListener("change", () => this.fill(this.table.lines.map(({ row }) => row)));
  }

  /** @param {Row} row */
  tickBox({ label }) {
    const box = element("input", { type: "checkbox", "aria-label": `Chart ${label}` });
    box.checked = this.comparison.slots.includes(label);
    box.addEventListener("change", () => this.comparison.toggle(label));
    return box;
  }

  /** @param {string[]} names The names of the ranking's columns. @returns {Column[]} */
  columns(names) {
    /** @param {Row} row */
    const name = (row) =>
      element("span", {}, row.elo === null ? displayName(row) : botLink(row), remarkOn(row));
    /** @param {Row} row */
    const lead = (row) =>
      row.lead === null ? "" : uncertainFigure(row.lead_bound, row.lead, row.lead_error);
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
      { title: "95% range", kind: "drawn wide-only", cell: (row) => this.drawInterval(row) },
      {
        title: "Ranks",
        kind: "muted",
        cell: (row) => (row.rank === null ? "" : rankRange(row)),
        key: (row) => row.rank_low,
        smallFirst: true,
      },
      { title: "Lead", kind: "muted wide-only", cell: lead, key: (row) => row.lead },
      countColumn("Matches", "matches", "wide-only"),
      countColumn("Wins", "wins", "wide-only"),
      countColumn("Draws", "draws", "wide-only"),
      { title: "Chart", cell: (row) => (row.elo === null ? "" : this.tickBox(row)) },
    ];
  }

  /** @param {Board} board */
  show(board) {
    if (this.columnNames !== board.ranking.columns.join()) {
      this.columnNames = board.ranking.columns.join();
      const table = new DataTable(this.columns(board.ranking.columns), true);
      this.table.root.replaceWith(table.root);
      this.table = table;
    }
    const standings = standingsOf(board);
    this.verdict.textContent = verdictOn(standings);
    this.finder.hidden = standings.length <= 15 && this.search.value === "";
    this.drawInterval = intervalDrawer(standings);
    this.fill(standings);
  }

  /** @param {Row[]} standings */
  fill(standings) {
    keepingFocus(this.root, () => {
      this.table.fill(standings);
      this.filter();
    });
  }

  filter() {
    /** @param {string} text */
    const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const words = plain(this.search.value).split(/\s+/).filter(Boolean);
    let found = 0;
    for (const { row, line } of this.table.lines) {
      line.hidden = !words.every((word) => plain(row.label).includes(word));
      found += Number(!line.hidden);
    }
    this.found.textContent =
      words.length === 0 ? "" : found === 0 ? "no match" : counted(found, "bot");
  }
}
