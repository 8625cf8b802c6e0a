// Tables of figures, which the reader can sort.

/** @param {Row} row @param {string} name @param {(value: number) => string} format */
function rangeOf(row, name, format) {
  return row[`${name}_low`] === null
    ? ""
    : `${format(row[`${name}_low`])} to ${format(row[`${name}_high`])}`;
}

/** @param {string} title @param {(row: Row) => string} text @returns {Column} */
function textColumn(title, text) {
  return { title, kind: "text", cell: text };
}

/** @param {string} title @param {string} name @returns {Column} */
function countColumn(title, name, kind = "") {
  return { title, kind, cell: (row) => figure(row[name]), key: (row) => row[name] };
}

/** Gives a column for a share, and one for its interval. @param {string} title @param {string} name @returns {Column[]} */
function shareColumns(title, name) {
  return [
    { title, cell: (row) => percent(row[name]), key: (row) => row[name] },
    { title: "95% interval", kind: "muted wraps", cell: (row) => rangeOf(row, name, percent) },
  ];
}

/** Writes a score with its interval. @param {Row} row */
function scoreText(row) {
  return `${percent(row.score)} (${rangeOf(row, "score", percent)})`;
}

/**
 * Gives a column for a figure, with its interval under it. The figure and the upper end may be
 * infinite, which JSON gives as null.
 * @param {string} title @param {string} name @param {(value: number) => string} format @returns {Column}
 */
function estimateColumn(title, name, format) {
  /** @param {Row} row */
  const cell = (row) => {
    const [value, low, high] = ["", "_low", "_high"].map((ending) => row[name + ending]);
    const interval =
      low !== null && high === null ? `${format(low)} or more` : rangeOf(row, name, format);
    return element(
      "span",
      {},
      value === null ? "–" : format(value),
      element("small", {}, interval),
    );
  };
  return { title, cell, key: (row) => row[name] };
}

/** Makes a part of a drawn interval. Its place and width are shares of the cell. @param {string} kind @param {number} left */
function intervalMark(kind, left, width = 0) {
  const made = element("span", { class: kind });
  made.style.left = `${100 * left}%`;
  if (width > 0) made.style.width = `${100 * width}%`;
  return made;
}

/** A table whose rows can be replaced, and that keeps its order when they are. */
class DataTable {
  /**
   * @param {Column[]} columns
   * @param {string | null} sortKey The reader can sort the table if it has a key in the address. The
   * value is a column's title, after a minus sign if the largest comes first.
   */
  constructor(columns, sortKey) {
    this.columns = columns;
    this.sortKey = sortKey;
    /** @type {Row[]} */
    this.rows = [];
    this.body = element("tbody");
    this.heads = columns.map((column) =>
      element(
        "th",
        { scope: "col", class: column.kind ?? "" },
        sortKey && column.key
          ? button(column.title, () => this.sortBy(sortKey, column))
          : column.title,
      ),
    );
    const table = element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...this.heads)),
      this.body,
    );
    this.root = element("div", { class: "scroll" }, table);
  }

  /** @param {Row[]} rows */
  fill(rows) {
    this.rows = rows;
    const order = this.sortKey === null ? "" : addressText(this.sortKey);
    const sorted = this.columns.findIndex(({ title }) => [title, `-${title}`].includes(order));
    const sign = order === this.columns[sorted]?.title ? 1 : -1;
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[sorted]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const lines = rows
      .map((row) => ({ row, value: this.columns[sorted]?.key?.(row) ?? null }))
      .sort((a, b) => compareValues(a.value, b.value, sign))
      .map(({ row }) =>
        element(
          "tr",
          {},
          ...this.columns.map(({ cell, kind }) => element("td", { class: kind ?? "" }, cell(row))),
        ),
      );
    replaceIfChanged(this.body, ...lines);
  }

  /** @param {string} sortKey @param {Column} column */
  sortBy(sortKey, { title, smallFirst }) {
    const [first, reverse] = smallFirst ? [title, `-${title}`] : [`-${title}`, title];
    changeAddress({ [sortKey]: addressText(sortKey) === first ? reverse : first });
    this.fill(this.rows);
  }
}

/** @param {Column[]} columns @param {Row[]} rows @param {string | null} sortKey */
function dataTable(columns, rows, sortKey = null) {
  const table = new DataTable(columns, sortKey);
  table.fill(rows);
  return table.root;
}

/** Lays a table of many figures out so that it fits a phone. @param {HTMLElement} table */
function stacked(table) {
  table.classList.add("stacked");
  return table;
}

/** Missing values go last either way. @param {string | number | null} a @param {string | number | null} b @param {number} sign */
function compareValues(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return sign * (typeof a === "string" ? byName(a, String(b)) : a - Number(b));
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
