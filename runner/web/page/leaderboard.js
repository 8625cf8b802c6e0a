// The leaderboard, which also chooses the bots that the charts compare.

/** The bots in the charts. Each keeps its colour while it is chosen. */
class Comparison extends EventTarget {
  /** @param {number} ranked */
  constructor(ranked) {
    super();
    /** @type {(number | null)[]} */
    this.slots = PALETTE.map((_, slot) =>
      slot < (ranked > PALETTE.length ? 5 : ranked) ? slot : null,
    );
  }

  /** With every colour taken, the last gives way. @param {number} bot */
  toggle(bot) {
    const chosen = this.slots.includes(bot);
    const slot = this.slots.indexOf(chosen ? bot : null);
    this.slots[slot < 0 ? this.slots.length - 1 : slot] = chosen ? null : bot;
    this.dispatchEvent(new Event("change"));
  }

  chosen() {
    return this.slots
      .flatMap((bot, slot) => (bot === null ? [] : [{ bot, slot }]))
      .sort((a, b) => a.bot - b.bot);
  }
}

/** @param {Row[]} standings @returns {(row: Row) => Node} */
function intervalDrawer(standings) {
  const ranked = standings.filter((row) => row.rank !== null);
  const low = Math.min(...ranked.map((row) => row.elo - row.error));
  const span = Math.max(...ranked.map((row) => row.elo + row.error)) - low || 1;
  /** @param {string} kind @param {number} elo */
  const mark = (kind, elo, width = 0) => {
    const made = element("span", { class: kind });
    made.style.left = `${(100 * (elo - low)) / span}%`;
    if (width > 0) made.style.width = `${(100 * width) / span}%`;
    return made;
  };
  return ({ rank, elo, error, disqualified }) =>
    rank === null
      ? element("span", { class: "muted" }, disqualified === null ? "unranked" : "disqualified")
      : element(
          "div",
          { class: "interval", title: `${figure(elo - error)} to ${figure(elo + error)}` },
          low <= 0 && low + span >= 0 ? mark("zero", 0) : "",
          mark("range", elo - error, 2 * error),
          mark("point", elo),
        );
}

/** @param {Row} row */
function rankRange({ rank_low: best, rank_high: worst, provisional }) {
  const range = best === worst ? `${best}` : `${best}–${worst}`;
  return provisional ? `${range}, provisional` : range;
}

/** @param {Tournament} tournament @param {Comparison} comparison */
function leaderboard(tournament, comparison) {
  const { labels } = tournament.data;
  /** @param {Row} row */
  const tickBox = ({ bot }) => {
    const box = element("input", { type: "checkbox", "aria-label": `Chart ${labels[bot]}` });
    const update = () => (box.checked = comparison.slots.includes(bot));
    box.addEventListener("change", () => comparison.toggle(bot));
    comparison.addEventListener("change", update);
    update();
    return box;
  };
  /** @param {Row} row */
  const link = ({ bot, rank }) =>
    rank === null
      ? labels[bot]
      : element("a", { href: `#bot-${bot}`, title: labels[bot] }, labels[bot]);
  /** @type {Column[]} */
  const columns = [
    { ...countColumn("#", "rank"), smallFirst: true },
    { title: "Bot", kind: "text", cell: link, key: (row) => labels[row.bot], smallFirst: true },
    ...contestColumns(tournament),
    { title: "Elo", cell: (row) => figure(row.elo, 1), key: (row) => row.elo },
    {
      title: "±",
      kind: "muted wide-only",
      cell: (row) => figure(row.error, 1),
      key: (row) => row.error,
    },
    { title: "95% range", kind: "drawn", cell: intervalDrawer(tournament.standings) },
    {
      title: "Ranks",
      kind: "muted wide-only",
      cell: (row) => (row.rank === null ? "" : rankRange(row)),
      key: (row) => row.rank_low,
      smallFirst: true,
    },
    countColumn("Matches", "matches", "wide-only"),
    countColumn("Wins", "wins", "wide-only"),
    countColumn("Draws", "draws", "wide-only"),
    countColumn("Ferret visits", "ferret_visits", "wide-only"),
    { title: "Chart", cell: (row) => (row.rank === null ? "" : tickBox(row)) },
  ];
  const table = dataTable(columns, tournament.standings, true);
  if (labels.length <= 15) return [table];

  const search = element("input", {
    type: "search",
    placeholder: "Find a bot",
    "aria-label": "Find a bot",
  });
  search.addEventListener("input", () => {
    for (const line of table.querySelectorAll("tbody tr")) {
      const name = line.children[1].textContent ?? "";
      line.toggleAttribute("hidden", !name.toLowerCase().includes(search.value.toLowerCase()));
    }
  });
  return [element("p", {}, search), table];
}
