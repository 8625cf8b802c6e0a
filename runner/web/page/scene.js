// Draws one tick of a replay. It knows no rules: every position comes from the engine.

const APPLE = "#d7263d";
const FERRET_TRAIL = 10;

/** @param {ReplaySnake} snake @param {number} tick */
function bodyAt(snake, tick) {
  const last = Math.min(tick, snake.heads.length - 1);
  return snake.path.slice(snake.tails[last], snake.heads[last] + 1);
}

/** @param {ReplaySnake} snake @param {number} tick */
function isDead(snake, tick) {
  return snake.death !== null && tick >= snake.diedAt;
}

class Scene {
  /** @param {HTMLCanvasElement} canvas @param {Replay} replay */
  constructor(canvas, replay) {
    this.replay = replay;
    this.scale = Math.max(2, Math.floor(1400 / Math.max(replay.width, replay.height)));
    canvas.width = replay.width * this.scale;
    canvas.height = replay.height * this.scale;
    canvas.style.maxWidth = `${(74 * replay.width) / replay.height}vh`;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    // In cells, so that names stay legible on any size of board.
    this.textSize = Math.max(replay.width, replay.height) / 40;
  }

  /** @param {number} tick */
  draw(tick) {
    const { pen, replay } = this;
    // A unit is a cell, and whole numbers are the cells' centres.
    pen.setTransform(this.scale, 0, 0, this.scale, this.scale / 2, this.scale / 2);
    pen.lineJoin = "round";
    this.drawGround(tick);
    this.drawApples(tick);
    this.drawFerret(tick);
    replay.snakes.forEach(
      (snake, seat) => isDead(snake, tick) || this.drawSnake(snake, seat, tick),
    );
    replay.snakes.forEach((snake, seat) => this.drawLabel(snake, seat, tick));
  }

  /** @param {number} cell */
  point(cell) {
    return [cell % this.replay.width, Math.floor(cell / this.replay.width)];
  }

  /** The offset to a neighbour, which may be across an edge. @param {number} from @param {number} to */
  way(from, to) {
    const target = this.point(to);
    return this.point(from).map((start, axis) => {
      const gap = target[axis] - start;
      return Math.abs(gap) > 1 ? -Math.sign(gap) : gap;
    });
  }

  /** @param {string} colour @param {number} width @param {number[][]} lines Each x, y, dx, dy. */
  strokeLines(colour, width, lines, cap = /** @type {CanvasLineCap} */ ("round")) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: cap });
    pen.beginPath();
    for (const [x, y, dx, dy] of lines) {
      pen.moveTo(x, y);
      pen.lineTo(x + dx, y + dy);
    }
    pen.stroke();
  }

  /** A step across an edge is drawn from both ends. @param {number[]} cells */
  linesAlong(cells) {
    return cells.slice(1).flatMap((cell, at) => {
      const [dx, dy] = this.way(cells[at], cell);
      return [
        [...this.point(cells[at]), dx, dy],
        [...this.point(cell), -dx, -dy],
      ];
    });
  }

  /** @param {string} colour @param {number[]} centre @param {number} radius */
  disc(colour, [x, y], radius) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** @param {number} tick */
  drawGround(tick) {
    const { pen, replay } = this;
    pen.fillStyle = themeColour("board");
    pen.fillRect(-1, -1, replay.width + 1, replay.height + 1);
    const owners = new Map();
    for (let at = 0; at < replay.claims.length && replay.claims[at] <= tick; at += 3) {
      owners.set(replay.claims[at + 1], replay.claims[at + 2]);
    }
    pen.globalAlpha = darkScheme.matches ? 0.2 : 0.16;
    for (const [cell, seat] of owners) {
      const [x, y] = this.point(cell);
      pen.fillStyle = seriesColour(seat);
      pen.fillRect(x - 0.46, y - 0.46, 0.92, 0.92);
    }
    pen.globalAlpha = 1;
  }

  /** @param {number} tick */
  drawApples(tick) {
    const { apples } = this.replay;
    const stems = [];
    for (let at = 0; at < apples.length && apples[at + 1] <= tick; at += 3) {
      if (apples[at + 2] < 0 || tick < apples[at + 2]) {
        const [x, y] = this.point(apples[at]);
        this.disc(APPLE, [x, y + 0.06], 0.3);
        stems.push([x, y - 0.2, 0.12, -0.2]);
      }
    }
    this.strokeLines(themeColour("muted"), 0.08, stems);
  }

  /** @param {number} tick */
  drawFerret(tick) {
    const { pen } = this;
    const trail = this.replay.ferret.slice(Math.max(0, tick - FERRET_TRAIL), tick + 1);
    for (let step = 1; step < trail.length; step += 1) {
      pen.globalAlpha = (0.55 * step) / trail.length;
      this.strokeLines(themeColour("text"), 0.1, this.linesAlong(trail.slice(step - 1, step + 1)));
    }
    pen.globalAlpha = 1;
    pen.save();
    const [x, y] = this.point(this.replay.ferret[tick]);
    pen.translate(x, y);
    pen.rotate(Math.PI / 4);
    pen.fillStyle = themeColour("text");
    pen.fillRect(-0.3, -0.3, 0.6, 0.6);
    pen.restore();
    this.writeBeside("ferret", [x, y], false, themeColour("muted"));
  }

  /** @param {ReplaySnake} snake @param {number} seat @param {number} tick */
  drawSnake(snake, seat, tick) {
    const body = bodyAt(snake, tick);
    const colour = seriesColour(seat);
    this.strokeLines(colour, 0.58, this.linesAlong(body));

    // Where it crosses itself, the newer stretch is a bridge over the older.
    const passed = new Set();
    body.forEach((cell, at) => {
      if (passed.has(cell)) {
        const [x, y] = this.point(cell);
        const [dx, dy] = this.way(body[at - 1], cell);
        const bridge = [[x - dx / 2, y - dy / 2, dx, dy]];
        this.strokeLines(themeColour("board"), 0.9, bridge, "butt");
        this.strokeLines(colour, 0.58, bridge);
      }
      passed.add(cell);
    });

    const head = this.point(body[body.length - 1]);
    if (snake.sprints.includes(tick)) {
      this.strokeLines("#fff", 0.16, this.linesAlong(body.slice(-4)));
      this.disc(themeColour("text"), head, 0.68);
    }
    this.disc(colour, head, 0.54);
    this.write(String(seat + 1), head, 0.72, "#000");
  }

  /** Its name by its head, or a cross where it died. @param {ReplaySnake} snake @param {number} seat @param {number} tick */
  drawLabel(snake, seat, tick) {
    const { replay } = this;
    const [x, y] = this.point(snake.path[snake.heads[Math.min(tick, snake.heads.length - 1)]]);
    const dead = isDead(snake, tick);
    if (dead) {
      const cross = [
        [x - 0.45, y - 0.45, 0.9, 0.9],
        [x - 0.45, y + 0.45, 0.9, -0.9],
      ];
      this.strokeLines(themeColour("board"), 0.42, cross);
      this.strokeLines(seriesColour(seat), 0.24, cross);
    }
    if (replay.snakes.length > 8 && (!dead || tick - snake.diedAt > 10)) return;
    const text = shortened(snake.name, 16) + (dead ? `: ${snake.death}` : "");
    // On the side away from its neck, so that it does not cover the snake.
    const [neck, head] = bodyAt(snake, tick).slice(-2);
    const down = this.way(neck, head)[1];
    this.writeBeside(text, [x, y], down === 0 ? seat % 2 === 0 : down < 0, themeColour("text"));
  }

  /** Above or below a cell, and inside the board. @param {string} text @param {number[]} cell @param {boolean} preferAbove @param {string} colour */
  writeBeside(text, [x, y], preferAbove, colour) {
    const { replay, textSize } = this;
    const half = 0.3 * textSize * text.length;
    const gap = 0.7 + textSize / 2;
    const above = preferAbove ? y > gap : y > replay.height - 1 - gap;
    const across = Math.max(half, Math.min(replay.width - 1 - half, x));
    this.write(text, [across, above ? y - gap : y + gap], textSize, colour, themeColour("board"));
  }

  /** @param {string} text @param {number[]} centre @param {number} size @param {string} colour */
  write(text, [x, y], size, colour, halo = "") {
    const { pen, scale } = this;
    pen.save();
    pen.setTransform(1, 0, 0, 1, (x + 0.5) * scale, (y + 0.54) * scale);
    Object.assign(pen, {
      font: `600 ${size * scale}px system-ui, sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: colour,
      strokeStyle: halo,
      lineWidth: (size * scale) / 4,
    });
    if (halo) pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }
}
