// The head-to-head matrix and the ferret's board.

const MOST_IN_TABLE = 16;

/** @param {string} low @param {string} high @param {(share: number) => number[]} colour */
function colourScale(low, high, colour) {
  const ramp = element("span", { class: "ramp" });
  const stops = [0, 0.25, 0.5, 0.75, 1].map((share) => rgb(colour(share)));
  ramp.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  return element("div", { class: "scale" }, low, ramp, high);
}

/**
 * A pixel for each cell, and a line that tells of the one under the pointer.
 * @param {{ width: number, height: number, tallest: number, label: string }} shape
 * @param {(x: number, y: number) => number[] | null} colourAt
 * @param {(x: number, y: number) => string} describe
 */
function pixelMap({ width, height, tallest, label }, colourAt, describe) {
  const canvas = element("canvas", { class: "pixels", role: "img", "aria-label": label });
  Object.assign(canvas, { width, height });
  canvas.style.maxWidth = `${(tallest * width) / height}px`;
  const image = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell += 1) {
    const colour = colourAt(cell % width, Math.floor(cell / width));
    if (colour) image.data.set([...colour, 255], 4 * cell);
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const readout = element("p", { class: "readout muted" }, "Point at a cell for its figures.");
  /** @param {PointerEvent} event */
  const tell = (event) => {
    /** @param {number} offset @param {number} size @param {number} cells */
    const index = (offset, size, cells) =>
      Math.max(0, Math.min(cells - 1, Math.floor((offset / size) * cells)));
    readout.textContent = describe(
      index(event.offsetX, canvas.clientWidth, width),
      index(event.offsetY, canvas.clientHeight, height),
    );
  };
  canvas.addEventListener("pointermove", tell);
  canvas.addEventListener("pointerdown", tell);
  return [canvas, readout];
}

/** @param {Tournament} tournament @param {number} bot @param {number} opponent */
function describeMeeting(tournament, bot, opponent) {
  const { labels } = tournament.data;
  const met = tournament.meeting(bot, opponent);
  const pair = `${labels[bot]} against ${labels[opponent]}`;
  if (!met) return bot === opponent ? labels[bot] : `${pair}: never met`;
  return (
    `${pair}: ${percent(met.score)} (${rangeOf(met, "score", percent)}) in ` +
    `${counted(met.matches, "match", "matches")}; the ratings predict ${percent(met.expected)}`
  );
}

/** @param {Tournament} tournament */
function matrixTable(tournament) {
  const { labels, matrix } = tournament.data;
  const bots = [...Array(matrix.size).keys()];
  const readout = element("p", { class: "readout muted" }, "Point at a cell for its interval.");
  /** @param {number} bot @param {number} opponent */
  const cell = (bot, opponent) => {
    const met = tournament.meeting(bot, opponent);
    const made = element("td", {}, met ? figure(100 * met.score) : "");
    if (met) Object.assign(made.style, { background: rgb(scoreColour(met.score)), color: "#000" });
    made.addEventListener(
      "pointerenter",
      () => (readout.textContent = describeMeeting(tournament, bot, opponent)),
    );
    return made;
  };
  const top = bots.map((bot) => element("th", { scope: "col", title: labels[bot] }, `#${bot + 1}`));
  const lines = bots.map((bot) =>
    element(
      "tr",
      {},
      element(
        "th",
        { scope: "row", class: "text", title: labels[bot] },
        `#${bot + 1} ${labels[bot]}`,
      ),
      ...bots.map((opponent) => cell(bot, opponent)),
    ),
  );
  const head = element("thead", {}, element("tr", {}, element("td"), ...top));
  const table = element("table", { class: "matrix" }, head, element("tbody", {}, ...lines));
  return [element("div", { class: "scroll" }, table), readout];
}

/** @param {Tournament} tournament */
function headToHeadMap(tournament) {
  const { size } = tournament.data.matrix;
  /** @param {number} opponent @param {number} bot */
  const colourAt = (opponent, bot) => {
    const met = tournament.meeting(bot, opponent);
    return met && scoreColour(met.score);
  };
  const map =
    size <= MOST_IN_TABLE
      ? matrixTable(tournament)
      : pixelMap(
          { width: size, height: size, tallest: 600, label: "Head to head" },
          colourAt,
          (opponent, bot) => describeMeeting(tournament, bot, opponent),
        );
  return [map[0], colourScale("row loses", "row wins", scoreColour), map[1]];
}

/** @param {Scenario[]} scenarios */
function ferretMaps(scenarios) {
  const shown = element("div", {}, ...ferretMap(scenarios[0]));
  if (scenarios.length === 1) return [shown];
  const options = scenarios.map(({ name }) => element("option", {}, name));
  const choice = element("select", { "aria-label": "Scenario" }, ...options);
  choice.addEventListener("change", () =>
    shown.replaceChildren(...ferretMap(scenarios[choice.selectedIndex])),
  );
  return [choice, shown];
}

/** @param {Scenario} scenario */
function ferretMap({ width, height, visits }) {
  // The ferret starts in one corner every time, so only a logarithmic scale shows the rest.
  const most = visits.reduce((a, b) => Math.max(a, b), 0);
  const least = visits.reduce((a, b) => Math.min(a, b), most);
  const span = Math.log1p(most) - Math.log1p(least) || 1;
  const [canvas, readout] = pixelMap(
    { width, height, tallest: 290, label: "Ferret visits by cell" },
    (x, y) => heatColour((Math.log1p(visits[y * width + x]) - Math.log1p(least)) / span),
    (x, y) => `(${x}, ${y}): ${counted(visits[y * width + x], "step")}`,
  );
  return [canvas, colourScale(figure(least), figure(most), heatColour), readout];
}
