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
    { title: "95% interval", kind: "muted", cell: (row) => rangeOf(row, name, percent) },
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
  /** @param {Column[]} columns @param {boolean} sortable */
  constructor(columns, sortable) {
    this.columns = columns;
    /** @type {{ row: Row, line: HTMLElement }[]} */
    this.lines = [];
    this.sortedBy = -1;
    this.ascending = false;
    this.body = element("tbody");
    this.heads = columns.map(({ title, kind, key }, at) =>
      element(
        "th",
        { scope: "col", class: kind ?? "" },
        sortable && key ? button(title, () => this.sortBy(at)) : title,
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
    this.lines = rows.map((row) => ({
      row,
      line: element(
        "tr",
        {},
        ...this.columns.map(({ cell, kind }) => element("td", { class: kind ?? "" }, cell(row))),
      ),
    }));
    this.arrange();
  }

  /** @param {number} column */
  sortBy(column) {
    this.ascending =
      column === this.sortedBy ? !this.ascending : Boolean(this.columns[column].smallFirst);
    this.heads[this.sortedBy]?.removeAttribute("aria-sort");
    this.heads[column].setAttribute("aria-sort", this.ascending ? "ascending" : "descending");
    this.sortedBy = column;
    this.arrange();
  }

  arrange() {
    const key = this.columns[this.sortedBy]?.key;
    const keyed = this.lines.map(({ row, line }) => ({ value: key?.(row) ?? null, line }));
    keyed.sort((a, b) => compareValues(a.value, b.value, this.ascending ? 1 : -1));
    this.body.replaceChildren(...keyed.map(({ line }) => line));
  }
}

/** @param {Column[]} columns @param {Row[]} rows */
function dataTable(columns, rows, sortable = false) {
  const table = new DataTable(columns, sortable);
  table.fill(rows);
  return table.root;
}

/** Makes a change that replaces links and fields, and gives the keyboard's focus to the new one. @param {HTMLElement} part @param {() => void} change */
function keepingFocus(part, change) {
  /** @param {Element} field */
  const identity = (field) => field.getAttribute("href") ?? field.getAttribute("aria-label");
  const before = document.activeElement;
  change();
  if (!before || before.isConnected) return;
  const now = [...part.querySelectorAll("a, input")].find(
    (field) => identity(field) === identity(before),
  );
  if (now instanceof HTMLElement) now.focus({ preventScroll: true });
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
