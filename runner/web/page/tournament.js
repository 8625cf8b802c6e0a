// The report's data, unpacked for the views that show it.

class Tournament {
  /** @param {ReportData} data @param {boolean} isServed */
  constructor(data, isServed) {
    this.data = data;
    this.isServed = isServed;
    /** @type {Map<string, Row[]>} */
    this.tables = new Map(
      Object.entries(data.tables).map(([name, table]) => [name, unpack(table)]),
    );
    this.standings = standingsOf(data.board);
    this.names = this.standings.map(displayName);
    this.ranked = rankedAmong(this.standings).length;
    this.hasPayoffs = this.ranked > 1 && data.payoffs.settings.length > 0;
    /** Says where each pair's seven numbers start in the matrix's list. @type {Map<number, number>} */
    this.pairStarts = new Map();
    const { pairs, size } = data.matrix;
    for (let at = 0; at < pairs.length; at += 7)
      this.pairStarts.set(pairs[at] * size + pairs[at + 1], at);
  }

  /** @param {string} table @param {number} [bot] Only its rows. */
  rows(table, bot) {
    const rows = this.tables.get(table) ?? [];
    return bot === undefined ? rows : rows.filter((row) => row.bot === bot);
  }

  /** @param {number} id */
  hasReplay(id) {
    return this.isServed || this.data.replays.some((replay) => replay.match_id === id);
  }

  /** @param {number | string} id */
  commandFor(id) {
    return `snakeladder replay ${this.data.database} ${id} -o match.html`;
  }

  /** @param {number} bot @param {number} opponent @returns {Meeting | null} */
  meeting(bot, opponent) {
    const { pairs, size } = this.data.matrix;
    const worse = Math.max(bot, opponent);
    const at =
      worse < size ? this.pairStarts.get(Math.min(bot, opponent) * size + worse) : undefined;
    if (at === undefined) return null;
    /** @param {number} offset */
    const share = (offset) =>
      (bot < opponent ? pairs[at + offset] : 1000 - pairs[at + offset]) / 1000;
    return {
      matches: pairs[at + 2],
      score: share(3),
      score_low: Math.min(share(4), share(5)),
      score_high: Math.max(share(4), share(5)),
      expected: share(6),
    };
  }
}

/** Gives the standings. Each gets the `number` by which the other tables know it. @param {Board} board @returns {Row[]} */
function standingsOf(board) {
  return unpack(board.ranking).map((row, number) => ({ ...row, number }));
}

/** A link that was made before an edit, or with --all, still finds its bot. @param {Row[]} standings @param {string} word */
function standingCalled(standings, word) {
  const versions = standings.filter(({ bot }) => word === bot || word.startsWith(`${bot}@`));
  return (
    standings.find(({ label }) => label === word) ??
    versions.find(({ age }) => age === "new") ??
    versions.at(0)
  );
}

/** Leaves out the bots that are listed without a rating. A reference has one, but no rank. @param {Row[]} standings */
function rankedAmong(standings) {
  return standings.filter((row) => row.elo !== null);
}

/** @param {string} bot @param {string} version */
function oldName(bot, version) {
  return `${bot} (old, ${version.slice(0, 4)})`;
}

/** Where a bot has several versions, words tell them apart better than hashes. @param {Row} standing */
function displayName({ bot, age, version, label }) {
  if (age === "old") return oldName(bot, version);
  return label === bot ? bot : `${bot} (new)`;
}

/** @param {Row} standing */
function botLink(standing) {
  return link(displayName(standing), { bot: standing.label });
}

/** @param {PackedTable} table @returns {Row[]} */
function unpack({ columns, rows }) {
  return rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
}

/** @param {Tournament} tournament @param {string} table */
function noteOn(tournament, table, kind = "muted") {
  const note = tournament.data.tables[table]?.note;
  return note ? element("p", { class: kind }, note) : "";
}
