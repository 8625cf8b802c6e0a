// The view of a list of matches. #matches=NAME lists one bot's, and further keys are the filters of
// /api/matches. A server has all matches, and a file has those that it can replay.

const MATCHES_ON_PAGE = 20;
const FORFEITS = ["timeout", "exit", "crash", "memory", "output"];

/** Makes the link that opens a match just before a bot's end. @param {number} id @param {string | null} bot @param {number | null} seat Of the copy that is meant. */
function watchLink(id, bot, seat, text = "Watch") {
  return element("a", { href: addressOf({ match: id, of: bot, seat }), class: "watch" }, text);
}

/** Gives the filters in the address, under the names that /api/matches has for them. */
function matchFilters() {
  const bot = addressText("matches");
  const round = addressNumber("round");
  return {
    bot,
    opponent: addressText("opponent"),
    outcome: bot && addressText("outcome"),
    death: addressText("death"),
    scenario: addressText("scenario"),
    // The page counts rounds from 1, and the database from 0.
    round: round ? String(round - 1) : "",
  };
}

/** An edited bot is offered as a whole, and as each of its two versions. @param {Row[]} standings @returns {string[][]} */
function botOptions(standings) {
  return standings
    .filter(({ version }) => version !== null)
    .sort((a, b) => byName(a.label, b.label))
    .flatMap((row) => {
      const { label, bot, version, old_version: old } = row;
      if (old === null) return [[label, displayName(row)]];
      return [
        [label, `${bot} (any version)`],
        [`${bot}@${version}`, `${bot} (new)`],
        [`${bot}@${old}`, oldName(bot, old)],
      ];
    });
}

/** @param {Known} known @returns {Column[]} */
function matchColumns({ board, tournament, live }) {
  const standings = standingsOf(board);
  /** @param {Row} seat */
  const name = ({ bot, version }) => {
    const versions = standings.filter((row) => row.bot === bot);
    const ranked = versions.find((row) => row.version === version);
    if (ranked) return ranked.age === "new" ? `${bot} (new)` : displayName(ranked);
    return versions.length > 0 ? oldName(bot, version) : bot;
  };
  /** @param {Row} seat */
  const placed = (seat) =>
    element("span", {}, `${seat.place}. ${name(seat)}`, seat.death ? `: ${seat.death}` : "");
  /** @param {Row} row */
  const places = ({ seats }) =>
    element(
      "div",
      { class: "places" },
      ...[...seats].sort((a, b) => a.place - b.place).map(placed),
    );
  const followed = addressText("matches") || (tournament?.data.author ?? null);
  /** @param {Row} row */
  const watch = ({ match_id: id, seats }) => {
    const plays = seats.some((/** @type {Row} */ seat) => isCalled(seat, followed ?? ""));
    return watchLink(id, plays ? followed : null, null, String(id));
  };
  /** @type {Column} */
  const time = { title: "Ended, UTC", kind: "muted wide-only", cell: (row) => row.time ?? "" };
  return [
    { title: "Match", cell: watch },
    { title: "Places", kind: "text", cell: places },
    ...(tournament?.data.scenarios.length === 1
      ? []
      : [textColumn("Scenario", (row) => row.scenario)]),
    { title: "Round", cell: (row) => figure(row.round + 1) },
    countColumn("Ticks", "ticks", "wide-only"),
    ...(live ? [time] : []),
  ];
}

function matchSearch() {
  const field = element("input", {
    type: "number",
    min: "0",
    required: "",
    placeholder: "Match number",
    "aria-label": "Match number",
  });
  const target = element("a", { hidden: "" });
  const form = element(
    "form",
    { class: "controls" },
    field,
    element("button", {}, "Watch"),
    target,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    target.href = addressOf({ match: field.valueAsNumber });
    target.click();
  });
  return form;
}

/** @param {Tournament} tournament The statistics of a file. */
function describeReplays(tournament) {
  const { replays, board, author } = tournament.data;
  const command = `${tournament.commandFor("MATCH_ID")} writes a page for`;
  if (author !== null)
    return replays.length > 0
      ? "These are your bot's telling losses, latest matches and forfeits."
      : "This page has no match of your bot.";
  if (replays.length === 0) return `These matches are too long to fit here. ${command} one.`;
  return `This file holds ${figure(replays.length)} of the ${counted(board.matches, "match", "matches")}: telling losses and forfeits. ${command} any other.`;
}

class MatchList {
  /** @param {Known} known */
  constructor(known) {
    this.known = known;
    /** @type {Row[]} */
    this.rows = [];
    // This counts the requests, so that a slow answer cannot replace a later one.
    this.asked = 0;
    this.isClosed = false;
    this.filters = element("div", { class: "controls" });
    this.list = element("div");
    this.isInUse = watchUse(this.list);
    this.newer = button("Newer", () => this.showNewer());
    this.older = button("Older", () => this.turnTo(this.rows[this.rows.length - 1].match_id));
    const { live, tournament } = known;
    this.root = section(
      "matches",
      "Matches",
      live || !tournament ? "The newest come first." : describeReplays(tournament),
      this.filters,
      this.list,
      element(
        "div",
        { class: "controls" },
        ...(live ? [this.newer, this.older] : []),
        matchSearch(),
      ),
    );
    this.offerFilters();
  }

  /** @param {string} key @param {string} value */
  filterBy(key, value) {
    // The key `matches` names the view, so it stays when it is empty.
    changeAddress({ [key]: key === "matches" ? value : value || null });
    if (addressText("matches") === "") changeAddress({ outcome: null });
    this.offerFilters();
    this.turnTo(null);
  }

  /** @param {string} key @param {string} label @param {string[][]} options Values, each perhaps with a text. */
  filterList(key, label, options) {
    const chosen = addressText(key);
    // The address may name a bot that has not arrived yet.
    const isOffered = chosen === "" || options.some(([value]) => value === chosen);
    const all = [["", `Any ${label.toLowerCase()}`], ...options, ...(isOffered ? [] : [[chosen]])];
    const made = choice(
      label,
      all.map(([value, text]) => [value, text ?? value]),
      () => this.filterBy(key, made.value),
    );
    made.value = chosen;
    return made;
  }

  offerFilters() {
    /** @param {string[]} words */
    const plain = (words) => words.map((word) => [word]);
    const bots = botOptions(standingsOf(this.known.board));
    const scenarios = this.known.tournament?.data.scenarios.map(({ name }) => name) ?? [];
    const outcome = this.filterList("outcome", "Outcome", plain(["win", "draw", "loss"]));
    outcome.disabled = addressText("matches") === "";
    const ends = ["survived", "collision", "head-on", "self", "forfeit", ...FORFEITS];
    const round = element("input", {
      type: "number",
      min: "1",
      placeholder: "Any round",
      "aria-label": "Round",
    });
    round.value = addressText("round");
    // On "change" the list would be replaced just as Tab moves the focus into it.
    round.addEventListener("input", () => this.filterBy("round", round.value));
    replaceIfChanged(
      this.filters,
      this.filterList("matches", "Bot", bots),
      this.filterList("opponent", "Opponent", bots),
      outcome,
      this.filterList("death", "End", plain(ends)),
      scenarios.length > 1 ? this.filterList("scenario", "Scenario", plain(scenarios)) : "",
      round,
    );
  }

  /** A page is named by the match above it, so that it stays the same while new ones are played. @param {number | null} before */
  async turnTo(before) {
    if (this.isClosed) return;
    changeAddress({ before });
    await this.fill();
    if (!this.isClosed && this.list.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  async showNewer() {
    const after = String(this.rows[0]?.match_id ?? addressText("before"));
    const query = { ...matchFilters(), after, limit: `${MATCHES_ON_PAGE + 1}` };
    const newer = await this.known.matches(query).catch(() => []);
    await this.turnTo(newer.at(MATCHES_ON_PAGE)?.match_id ?? null);
  }

  async fill() {
    this.asked += 1;
    const asked = this.asked;
    const before = addressText("before");
    /** @type {Row[]} */
    let rows = [];
    let absence = remark(
      this.known.live ? "No match fits." : "No match that this file holds fits.",
    );
    try {
      // One more than a page says whether there are older ones.
      rows = await this.known.matches({
        ...matchFilters(),
        before,
        limit: `${MATCHES_ON_PAGE + 1}`,
      });
    } catch (why) {
      absence = warning(`The list cannot be had: ${reasonFor(why)}`);
    }
    if (asked !== this.asked) return;
    this.rows = this.known.live ? rows.slice(0, MATCHES_ON_PAGE) : rows;
    this.newer.disabled = before === "";
    this.older.disabled = rows.length === this.rows.length;
    replaceIfChanged(
      this.list,
      rows.length > 0 ? dataTable(matchColumns(this.known), this.rows) : absence,
    );
  }

  /** @param {Known} known */
  async update(known) {
    this.known = known;
    this.offerFilters();
    const isSettled = addressText("before") !== "" && this.rows.length > 0;
    if (!isSettled && !this.isInUse()) await this.fill();
  }
}

/** @param {Known} known @returns {Promise<View>} */
async function matchesView(known) {
  const list = new MatchList(known);
  await list.fill();
  return {
    title: "Matches",
    parts: [list.root],
    isLasting: true,
    update: (newer) => list.update(newer),
    close: () => (list.isClosed = true),
  };
}
