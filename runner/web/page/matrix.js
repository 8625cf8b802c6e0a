// Grids that can be read cell by cell, by the pointer or the arrow keys.

const MOST_IN_TABLE = 100;

/** @param {string} low @param {string} high @param {(share: number) => number[]} colour */
function colourScale(low, high, colour) {
  const ramp = element("span", { class: "ramp" });
  const stops = [0, 0.25, 0.5, 0.75, 1].map((share) => rgb(colour(share)));
  ramp.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  return element("div", { class: "scale" }, low, ramp, high);
}

/**
 * Lets the arrow keys move over a grid. Returns the line that tells of the cell, and a way to go to one.
 * @param {HTMLElement} grid @param {number} width @param {number} height
 * @param {(x: number, y: number, byKey: boolean) => string} visit Marks a cell, and describes it.
 */
function gridReader(grid, width, height, visit) {
  const readout = element(
    "p",
    { class: "readout muted", "aria-live": "polite" },
    "Tap or point at a cell, or use the arrow keys, for its figures.",
  );
  let place = [0, 0];
  /** @param {number} x @param {number} y */
  const goTo = (x, y, byKey = false) => {
    place = [clamp(x, 0, width - 1), clamp(y, 0, height - 1)];
    readout.textContent = visit(place[0], place[1], byKey);
  };
  /** @type {Record<string, number[]>} */
  const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  grid.tabIndex = 0;
  grid.addEventListener("keydown", (event) => {
    if (!ways[event.key] || event.altKey) return;
    event.preventDefault();
    goTo(place[0] + ways[event.key][0], place[1] + ways[event.key][1], true);
  });
  return { readout, goTo };
}

/**
 * Draws the grid with one pixel for each cell.
 * @param {{ width: number, height: number, tallest: number, label: string }} shape
 * @param {(x: number, y: number) => number[] | null} colourAt
 * @param {(x: number, y: number) => string} describe
 */
function pixelMap({ width, height, tallest, label }, colourAt, describe) {
  const canvas = element("canvas", { class: "pixels", role: "img", "aria-label": label });
  Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell += 1) {
    const colour = colourAt(cell % width, Math.floor(cell / width));
    if (colour) image.data.set([...colour, 255], 4 * cell);
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const cursor = element("span", { class: "cursor", hidden: "" });
  const root = element("div", { class: "map" }, canvas, cursor);
  root.style.maxWidth = `${(tallest * width) / height}px`;
  const { readout, goTo } = gridReader(canvas, width, height, (x, y) => {
    cursor.hidden = false;
    Object.assign(cursor.style, {
      left: `${(100 * (x + 0.5)) / width}%`,
      top: `${(100 * (y + 0.5)) / height}%`,
    });
    return describe(x, y);
  });
  /** @param {PointerEvent} event */
  const tell = ({ offsetX, offsetY }) =>
    goTo(
      Math.floor((offsetX / canvas.clientWidth) * width),
      Math.floor((offsetY / canvas.clientHeight) * height),
    );
  canvas.addEventListener("pointermove", tell);
  canvas.addEventListener("pointerdown", tell);
  return { root, grid: canvas, readout, goTo };
}

/** @typedef {(bot: number, opponent: number) => { score: number, isMarked?: boolean } | null} ScoreAt */
/** @typedef {(bot: number, opponent: number) => string} DescribeCell */

/** @param {ReturnType<ScoreAt>} found */
function scoreCell(found) {
  if (!found) return element("td");
  const text = figure(100 * found.score);
  const made = element("td", {}, found.isMarked ? element("strong", {}, `▲${text}`) : text);
  Object.assign(made.style, { background: rgb(scoreColour(found.score)), color: "#000" });
  return made;
}

/** @param {string[]} names @param {string} label @param {ScoreAt} scoreAt @param {DescribeCell} describe */
function matrixTable(names, label, scoreAt, describe) {
  const size = names.length;
  const bots = [...names.keys()];
  /** @param {number} bot @param {string} scope */
  const heading = (bot, scope) =>
    element("th", { scope, title: names[bot] }, element("span", {}, shortened(names[bot], 18)));
  const cells = bots.map((bot) => bots.map((opponent) => scoreCell(scoreAt(bot, opponent))));
  const lines = bots.map((bot) => element("tr", {}, heading(bot, "row"), ...cells[bot]));
  const head = element(
    "thead",
    {},
    element("tr", {}, element("td"), ...bots.map((bot) => heading(bot, "col"))),
  );
  const grid = element(
    "table",
    { class: "matrix", "aria-label": label },
    head,
    element("tbody", {}, ...lines),
  );
  const { readout, goTo } = gridReader(grid, size, size, (opponent, bot, byKey) => {
    for (const marked of grid.querySelectorAll(".marked")) marked.classList.remove("marked");
    for (const marked of [lines[bot], cells[bot][opponent]]) marked.classList.add("marked");
    if (byKey) cells[bot][opponent].scrollIntoView({ block: "nearest", inline: "nearest" });
    return describe(bot, opponent);
  });
  /** @param {PointerEvent} event */
  const tell = ({ target }) => {
    if (
      target instanceof HTMLTableCellElement &&
      target.parentElement instanceof HTMLTableRowElement &&
      target.matches("tbody td")
    ) {
      goTo(target.cellIndex - 1, target.parentElement.sectionRowIndex);
    }
  };
  grid.addEventListener("pointermove", tell);
  grid.addEventListener("pointerdown", tell);
  return { root: element("div", { class: "scroll tall" }, grid), grid, readout, goTo };
}

/**
 * Draws each bot's score against each other: as a table, or as pixels if the bots are many.
 * @param {string[]} names @param {string} label @param {ScoreAt} scoreAt @param {DescribeCell} describe
 */
function scoreGrid(names, label, scoreAt, describe) {
  const size = names.length;
  if (size <= MOST_IN_TABLE) return matrixTable(names, label, scoreAt, describe);
  /** @param {number} opponent @param {number} bot */
  const colourAt = (opponent, bot) => {
    const found = scoreAt(bot, opponent);
    return found && scoreColour(found.score);
  };
  return pixelMap({ width: size, height: size, tallest: 600, label }, colourAt, (opponent, bot) =>
    describe(bot, opponent),
  );
}
