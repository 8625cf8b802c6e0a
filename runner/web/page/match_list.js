// A served page's list of matches, with filters.

const MATCHES_ON_PAGE = 20;

class MatchList {
  constructor() {
    this.offset = 0;
    // This counts the requests, so that a slow answer cannot replace a later one.
    this.asked = 0;
    this.offered = "";
    const restart = () => this.turnTo(0);
    /** @param {string} label @param {string[]} words */
    const filter = (label, ...words) =>
      choice(
        label,
        [
          ["", `Any ${label.toLowerCase()}`],
          ...words.map((word) => /** @type {[string, string]} */ ([word, word])),
        ],
        restart,
      );
    this.filters = {
      bot: filter("Bot"),
      opponent: filter("Opponent"),
      outcome: filter("Outcome", "win", "draw", "loss"),
      death: filter(
        "End",
        "survived",
        "collision",
        "head-on",
        "self",
        "forfeit",
        "timeout",
        "exit",
        "crash",
        "memory",
        "output",
      ),
      scenario: filter("Scenario"),
    };
    this.newer = button("Newer", () => this.turnTo(this.offset - MATCHES_ON_PAGE));
    this.older = button("Older", () => this.turnTo(this.offset + MATCHES_ON_PAGE));
    this.list = element("div");
    this.root = section(
      "matches",
      "Matches",
      "The newest first. The list holds still while you are in it.",
      element("div", { class: "controls" }, ...Object.values(this.filters), this.newer, this.older),
      this.list,
    );
  }

  /** @param {HTMLSelectElement} filter @param {string[]} words */
  static offer(filter, words) {
    const chosen = filter.value;
    filter.replaceChildren(
      filter.options[0],
      ...words.map((word) => element("option", { value: word }, word)),
    );
    filter.value = words.includes(chosen) ? chosen : "";
  }

  /** @param {Row[]} standings */
  offerBots(standings) {
    const labels = standings
      .filter((row) => row.version !== null)
      .map((row) => row.label)
      .sort(byName);
    if (this.offered === labels.join("\n")) return;
    this.offered = labels.join("\n");
    MatchList.offer(this.filters.bot, labels);
    MatchList.offer(this.filters.opponent, labels);
  }

  /** @param {Scenario[]} scenarios */
  offerScenarios(scenarios) {
    MatchList.offer(
      this.filters.scenario,
      scenarios.map(({ name }) => name),
    );
    this.filters.scenario.hidden = scenarios.length < 2;
  }

  /** @param {string} label */
  showBot(label) {
    for (const filter of Object.values(this.filters)) filter.value = "";
    this.filters.bot.value = label;
    this.root.scrollIntoView();
    this.turnTo(0);
  }

  /** Brings the first page up to date, if it is in view and not in use. */
  refresh() {
    const { top, bottom } = this.root.getBoundingClientRect();
    const isUnused = this.offset === 0 && !this.list.matches(":hover, :focus-within");
    if (this.asked === 0 || (isUnused && bottom > 0 && top < innerHeight)) this.turnTo(0);
  }

  /** @param {number} offset */
  async turnTo(offset) {
    this.asked += 1;
    const asked = this.asked;
    const bot = this.filters.bot.value;
    this.filters.outcome.disabled = bot === "";
    const given = Object.entries(this.filters).filter(
      ([, filter]) => !filter.disabled && filter.value !== "",
    );
    const query = new URLSearchParams([
      ...given.map(([key, filter]) => [key, filter.value]),
      ["limit", `${MATCHES_ON_PAGE}`],
      ["offset", `${offset}`],
    ]);
    let shown;
    let count = 0;
    try {
      const rows = await fetchJson(`api/matches?${query}`);
      count = rows.length;
      shown = count > 0 ? dataTable(matchColumns(bot), rows) : remark("No match.");
    } catch (why) {
      shown = remark(`The list cannot be had: ${why instanceof Error ? why.message : ""}`);
    }
    if (asked !== this.asked) return;
    this.offset = offset;
    this.newer.disabled = offset === 0;
    this.older.disabled = count < MATCHES_ON_PAGE;
    this.list.replaceChildren(shown);
  }
}

/** @param {string} bot The one to follow in a replay, if any. @returns {Column[]} */
function matchColumns(bot) {
  /** @param {Row} seat @param {number} at @param {any[]} seats */
  const placed = ({ place, death }, at, seats) =>
    `${place}. ${nameInMatch(seats, at)}${death ? ` (${death})` : ""}`;
  /** @param {Row} row */
  const result = (row) =>
    [...row.seats]
      .sort((a, b) => a.place - b.place)
      .map(placed)
      .join(",  ");
  return [
    {
      title: "Match",
      cell: (row) => watchLink(row.match_id, bot || null, null, String(row.match_id)),
    },
    { title: "Ended, UTC", kind: "muted wide-only", cell: (row) => row.time ?? "" },
    textColumn("Places", result),
    countColumn("Ticks", "ticks"),
  ];
}
