// Says what the board's signs mean. The board's own brush draws them, so the two cannot differ.

// A sign is drawn on three cells in a row, each of this many pixels.
const LEGEND_CELL = 13;

/** @returns {[meaning: string, draw: (brush: Brush) => void][]} */
function legendSigns() {
  const colour = seriesColour(0);
  const middle = [1, 0];
  /** @param {Brush} brush @param {boolean} isMarked */
  const snake = (brush, isMarked) => {
    brush.body(colour, [[-0.5, 0, 2.3, 0]], isMarked);
    brush.head(colour, [1.8, 0], "", isMarked);
  };
  return [
    ["marked", (brush) => snake(brush, true)],
    [
      "sprinting",
      (brush) => {
        snake(brush, false);
        brush.sprint([1.8, 0], [1, 0]);
      },
    ],
    [
      "crossing itself",
      (brush) => {
        brush.body(colour, [[-0.5, 0, 3, 0]]);
        brush.bridge(colour, middle, [0, 1]);
      },
    ],
    ["fatal move", (brush) => brush.crash([[0, 0, 1.5, 0]], [1.5, 0])],
    ["died here", (brush) => brush.cross(colour, middle, true)],
    ["entered", (brush) => [0, 1, 2].forEach((x) => brush.claim(colour, [x, 0]))],
    ["owned", (brush) => [0, 1, 2].forEach((x) => brush.owned(colour, [[x, 0]]))],
    ["owner is dead", (brush) => [0, 1, 2].forEach((x) => brush.ownedByTheDead([[x, 0]]))],
    ["ferret", (brush) => brush.ferret(middle)],
    ["ferret's focus", (brush) => brush.focus(middle)],
    [
      "ferret's visit",
      (brush) => {
        brush.visit(colour, middle);
        brush.ferret(middle);
      },
    ],
    ["board's edge", (brush) => brush.edge([[1, -1, 0, 2]])],
  ];
}

/** @param {string} meaning @param {(brush: Brush) => void} draw */
function legendEntry(meaning, draw) {
  const canvas = element("canvas", { "aria-hidden": "true" });
  const [width, height] = [3 * LEGEND_CELL, 22];
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const paint = () => {
    const brush = new Brush(canvas, width, height, LEGEND_CELL);
    brush.useCells([0, (height - LEGEND_CELL) / 2]);
    draw(brush);
  };
  darkScheme.addEventListener("change", paint);
  paint();
  return element("li", {}, canvas, meaning);
}

/** @param {Replay} replay */
function viewerLegend({ claim_delay: claimDelay }) {
  const help = [
    "Choose a name to mark that snake and follow it. Pinch the board to zoom, and drag it when it is zoomed.",
    "The board's edges wrap round. A long, thin board is cut into strips, and each goes on where the one before ends.",
    `A snake owns a cell ${claimDelay} ticks after its head has entered it.`,
    "The ferret's focus is the last owned cell that it came to. A step onto any other owned cell moves the focus, and scores a visit (+1) if the owner is alive.",
    "Keys: space plays and pauses, ← and → step (ten with Shift), Home and End jump, comma and full stop go from death to death, + and − change the speed, z and x zoom, and w, a, s and d move a zoomed view.",
  ];
  return element(
    "div",
    { class: "legend" },
    element("ul", { class: "key" }, ...legendSigns().map((sign) => legendEntry(...sign))),
    element(
      "details",
      {},
      element("summary", {}, "Keys, touch and rules"),
      ...help.map((line) => element("p", {}, line)),
    ),
  );
}
