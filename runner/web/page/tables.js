// The report's data, and tables of it.

class Tournament {
  /** @param {ReportData} data */
  constructor(data) {
    this.data = data;
    /** @type {Map<string, Row[]>} */
    this.tables = new Map(
      Object.entries(data.tables).map(([name, table]) => [name, unpack(table)]),
    );
    this.standings = this.rows("ranking").map((row, bot) => ({ ...row, bot }));
    this.ranked = this.rows("ranking").filter((row) => row.rank !== null).length;
    /** @type {Map<number, number>} */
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

/** @param {PackedTable} table @returns {Row[]} */
function unpack({ columns, rows }) {
  return rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
}

/** @param {Row} row @param {string} name @param {(value: number) => string} format */
function rangeOf(row, name, format) {
  return row[`${name}_low`] === null
    ? ""
    : `${format(row[`${name}_low`])} to ${format(row[`${name}_high`])}`;
}

/** @param {string} title @param {(row: Row) => string} text @returns {Column} */
function textColumn(title, text) {
  return { title, kind: "text", cell: (row) => element("span", { title: text(row) }, text(row)) };
}

/** @param {string} title @param {string} name @returns {Column} */
function countColumn(title, name, kind = "") {
  return { title, kind, cell: (row) => figure(row[name]), key: (row) => row[name] };
}

/** A share, and its interval beside it. @param {string} title @param {string} name @returns {Column[]} */
function shareColumns(title, name) {
  return [
    { title, cell: (row) => percent(row[name]) },
    { title: "95% interval", kind: "muted", cell: (row) => rangeOf(row, name, percent) },
  ];
}

/** @param {Column[]} columns @param {Row[]} rows */
function dataTable(columns, rows, sortable = false) {
  const lines = rows.map((row) =>
    element(
      "tr",
      {},
      ...columns.map(({ cell, kind }) => element("td", { class: kind ?? "" }, cell(row))),
    ),
  );
  const body = element("tbody", {}, ...lines);
  const heads = columns.map(({ title, kind, key, smallFirst }) => {
    const head = element("th", { scope: "col", class: kind ?? "" });
    const sort = () => {
      const before = head.getAttribute("aria-sort");
      const ascending = before === null ? Boolean(smallFirst) : before === "descending";
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const keyed = rows.map((row, at) => ({ value: key?.(row) ?? null, line: lines[at] }));
      keyed.sort((a, b) => compareValues(a.value, b.value, ascending ? 1 : -1));
      body.append(...keyed.map(({ line }) => line));
    };
    head.append(sortable && key ? button(title, sort) : title);
    return head;
  });
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  return element("div", { class: "scroll" }, table);
}

/** Missing values go last either way. @param {string | number | null} a @param {string | number | null} b @param {number} sign */
function compareValues(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return (
    sign *
    (typeof a === "string" ? a.localeCompare(String(b), "en", { numeric: true }) : a - Number(b))
  );
}

/** @param {[string, string, string?][]} facts Each a name, a value, and perhaps a note. */
function factList(facts) {
  const items = facts.map(([name, value, note]) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", {}, value, element("small", {}, note ?? "")),
    ),
  );
  return element("dl", { class: "facts" }, ...items);
}
