// A starter bot: it goes for the nearest apple, but keeps room to live in.
// Change `worth` first. Log with console.error only: stdout is for the handshake and the moves.
"use strict";

// The config's params take the place of these, so `sweep` and `tune` can try other values.
/** @type {Record<string, number>} */
const params = {
  room: 2, // the free cells that it wants within reach, in its own lengths
  caution: 100, // the cost of a cell that another head can enter, in steps to an apple
  hug: 0, // the gain for each taken cell beside it
};

// A way is an index into these. Adding 2 turns it round.
const MOVES = "rdlu";
const WAYS = [0, 1, 2, 3];
const NECKS = "#7=19|3";
const PIECES = NECKS + "+q-ze:c";
// The sides of its cell that each piece of a snake connects.
const SIDES = ["rdlu", "rd", "rl", "ru", "ld", "du", "lu"];

/** Cells are numbered row by row. The edges wrap round. */
class Board {
  /** @param {string[]} rows */
  constructor(rows) {
    this.width = rows[0].length;
    this.cells = rows.join("");
  }

  /** @param {number} cell @param {number} way */
  beside(cell, way) {
    const { width } = this;
    const area = this.cells.length;
    const x = cell % width;
    return way % 2 === 0
      ? cell - x + ((x + width + 1 - way) % width)
      : (cell + area + (2 - way) * width) % area;
  }

  /** @param {number} cell */
  isFree(cell) {
    return ".$".includes(this.cells[cell]);
  }

  /** Whether the piece in a cell connects to a side. @param {number} cell @param {number} way */
  connects(cell, way) {
    const piece = PIECES.indexOf(this.cells[cell]);
    return piece >= 0 && SIDES[piece % SIDES.length].includes(MOVES[way % 4]);
  }

  /** The cells of the snake with this head, head first. @param {number} head */
  snakeAt(head) {
    let way = WAYS.findIndex((toward) => {
      const neck = this.beside(head, toward);
      return NECKS.includes(this.cells[neck]) && this.connects(neck, toward + 2);
    });
    const body = [head];
    for (let cell = head; this.connects(this.beside(cell, way), way + 2); body.push(cell)) {
      cell = this.beside(cell, way);
      if (!this.connects(cell, way)) {
        way = (way + (this.connects(cell, way + 1) ? 1 : 3)) % 4;
      }
    }
    return body;
  }

  /**
   * The free cells within reach, up to `enough`, and the steps to an apple.
   * @param {number} start @param {number} enough
   */
  explore(start, enough) {
    const noApple = this.cells.length;
    const steps = new Map([[start, 0]]);
    let toApple = noApple;
    // A Map's loop also visits what is added during it, so it is the queue too.
    for (const [cell, distance] of steps) {
      if (this.cells[cell] === "$") toApple = Math.min(toApple, distance);
      if (toApple < noApple && steps.size >= enough) break;
      for (const way of WAYS) {
        const near = this.beside(cell, way);
        if (this.isFree(near) && !steps.has(near)) steps.set(near, distance + 1);
      }
    }
    return { room: Math.min(steps.size, enough), toApple };
  }
}

/**
 * How good it is to step into a free cell.
 * @param {Board} board @param {number} cell @param {number} length
 */
function worth(board, cell, length) {
  const enough = Math.max(1, Math.floor(params.room * length));
  const { room, toApple } = board.explore(cell, enough);
  const around = WAYS.map((way) => board.beside(cell, way));
  const taken = around.filter((near) => !board.isFree(near)).length;
  const contested = around.some((near) => board.cells[near] === "O");
  const cramped = 10000 * (enough - room);
  return params.hug * taken - params.caution * Number(contested) - cramped - toApple;
}

/** @param {Board} board */
function choose(board) {
  const body = board.snakeAt(board.cells.indexOf("0"));
  let best = { move: ".", value: -Infinity };
  for (const way of WAYS) {
    const cell = board.beside(body[0], way);
    const value = board.isFree(cell) ? worth(board, cell, body.length) : -Infinity;
    if (value > best.value) best = { move: MOVES[way], value };
  }
  return best.move;
}

/** @type {string[]} */
let rows = [];
let linesToSkip = 2; // the width and the height, which the rows show too

/** @param {string} line */
function read(line) {
  // With keep_alive, each match comes between a line `match ...` and a line `end`.
  if (line.startsWith("match ")) {
    for (const [name, value] of line.split(" ").map((word) => word.split("="))) {
      if (name in params) params[name] = Number(value);
    }
  } else if (line === "end") {
    linesToSkip = 2;
    process.stdout.write("ready\n");
  } else if (linesToSkip > 0) {
    linesToSkip -= 1;
  } else if (line === "") {
    process.stdout.write(choose(new Board(rows)));
    rows = [];
  } else if (!line.startsWith("ferret ")) {
    rows.push(line);
  }
}

for (const [name, usual] of Object.entries(params)) {
  params[name] = Number(process.env[`SNAKELADDER_PARAM_${name.toUpperCase()}`] ?? usual);
}
let unread = "";
process.stdout.write("ascii\n");
process.stdin.setEncoding("latin1").on("data", (text) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop() ?? "";
  lines.forEach(read);
});
