// Draws one tick of a replay, or a part of its board.

const APPLE = "#d7263d";
const FERRET_TRAIL = 10;
// A death keeps its label and its arrow, and a visit its sign, for this many ticks.
const DEATH_SHOWN = 8;
const VISIT_SHOWN = 3;
const LABEL_PIXELS = 13;

class Scene {
  /** @param {HTMLCanvasElement} canvas @param {Replay} replay */
  constructor(canvas, replay) {
    this.canvas = canvas;
    this.replay = replay;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.zoom = 1;
    this.centre = [replay.width / 2, replay.height / 2];
    // A cell is `scale` pixels wide, and the board's corner lies at `corner` on the canvas.
    this.scale = 1;
    this.corner = [0, 0];
    /** The labels of this tick, in pixels. @type {{ text: string, x: number, y: number, half: number }[]} */
    this.labels = [];
  }

  /** Fits the canvas to its box, and works out which part of the board it shows. @param {number} tick @param {number | null} followed */
  aim(tick, followed) {
    const { canvas, replay } = this;
    const pixels = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.max(1, Math.round(size * devicePixelRatio)),
    );
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
      [canvas.width, canvas.height] = pixels;
    this.scale = this.zoom * Math.min(pixels[0] / replay.width, pixels[1] / replay.height);
    if (followed !== null)
      this.centre = this.point(headAt(replay.snakes[followed], tick)).map((at) => at + 0.5);
    [replay.width, replay.height].forEach((cells, axis) => {
      const half = Math.min(pixels[axis] / this.scale, cells) / 2;
      this.centre[axis] = clamp(this.centre[axis], half, cells - half);
      this.corner[axis] = pixels[axis] / 2 - this.centre[axis] * this.scale;
    });
  }

  /** @param {number} tick @param {number | null} marked @param {boolean} follows Keeps the marked snake in view. */
  draw(tick, marked, follows) {
    const { pen, replay, canvas } = this;
    this.aim(tick, follows ? marked : null);
    const { scale, corner } = this;
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.save();
    // A unit is a cell, and whole numbers are the cells' centres.
    pen.setTransform(scale, 0, 0, scale, corner[0] + scale / 2, corner[1] + scale / 2);
    pen.beginPath();
    pen.rect(-0.5, -0.5, replay.width, replay.height);
    pen.clip();
    pen.lineJoin = "round";
    this.drawGround(tick);
    this.drawApples(tick);
    replay.snakes.forEach((snake, seat) => {
      if (!isDead(snake, tick - 1)) this.drawSnake(snake, seat, tick, seat === marked);
    });
    replay.snakes.forEach((snake, seat) => {
      if (isDead(snake, tick)) this.drawDeath(snake, seat, tick);
    });
    this.drawFerret(tick);
    this.drawLabels(tick, marked);
    pen.restore();
  }

  /** Gives a size in cells, but no less than so many pixels. @param {number} cells @param {number} pixels */
  atLeast(cells, pixels) {
    return Math.max(cells, (pixels * devicePixelRatio) / this.scale);
  }

  /** @param {number} cell */
  point(cell) {
    return [cell % this.replay.width, Math.floor(cell / this.replay.width)];
  }

  /** Gives the offset to a neighbour, which may be across an edge. @param {number} from @param {number} to */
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

  /** @param {string} colour @param {number[]} centre @param {number} radius @param {number} width */
  ring(colour, [x, y], radius, width) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** @param {number} tick */
  drawGround(tick) {
    const { pen, replay } = this;
    pen.fillStyle = themeColour("board");
    pen.fillRect(-1, -1, replay.width + 1, replay.height + 1);
    pen.globalAlpha = darkScheme.matches ? 0.22 : 0.18;
    const struck = [];
    for (const [cell, seat] of ownersAt(replay, tick)) {
      const [x, y] = this.point(cell);
      pen.fillStyle = seriesColour(seat);
      if (isDead(replay.snakes[seat], tick)) struck.push([x - 0.3, y + 0.3, 0.6, -0.6]);
      else pen.fillRect(x - 0.46, y - 0.46, 0.92, 0.92);
    }
    pen.globalAlpha = 0.3;
    this.strokeLines(themeColour("muted"), 0.07, struck);
    pen.globalAlpha = 0.6;
    replay.snakes.forEach((snake, seat) => {
      for (const cell of pendingClaims(replay, snake, tick))
        this.disc(seriesColour(seat), this.point(cell), 0.12);
    });
    pen.globalAlpha = 1;
  }

  /** @param {number} tick */
  drawApples(tick) {
    const { apples, snakes } = this.replay;
    // In the tick of a death the body is still shown, and not yet its apples.
    const dying = new Set(
      snakes.flatMap((snake) => (snake.died_at === tick && snake.death ? bodyAt(snake, tick) : [])),
    );
    const stems = [];
    for (let at = 0; at < apples.length && apples[at + 1] <= tick; at += 3) {
      if ((apples[at + 2] < 0 || tick < apples[at + 2]) && !dying.has(apples[at])) {
        const [x, y] = this.point(apples[at]);
        this.disc(APPLE, [x, y + 0.06], this.atLeast(0.3, 1.5));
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
    const [left, top] = this.point(focusAt(this.replay, tick).cell);
    Object.assign(pen, { strokeStyle: themeColour("text"), lineWidth: this.atLeast(0.07, 1) });
    pen.strokeRect(left - 0.5, top - 0.5, 1, 1);
    const place = this.point(this.replay.ferret[tick]);
    this.replay.snakes.forEach(({ visits }, seat) => {
      if (visits.includes(tick))
        this.ring(seriesColour(seat), place, this.atLeast(0.75, 8), this.atLeast(0.2, 2));
    });
    const size = this.atLeast(0.6, 6);
    pen.save();
    pen.translate(place[0], place[1]);
    pen.rotate(Math.PI / 4);
    pen.fillStyle = themeColour("text");
    pen.fillRect(-size / 2, -size / 2, size, size);
    pen.restore();
  }

  /** @param {ReplaySnake} snake @param {number} seat @param {number} tick @param {boolean} isMarked */
  drawSnake(snake, seat, tick, isMarked) {
    const body = bodyAt(snake, tick);
    const colour = seriesColour(seat);
    if (isMarked)
      this.strokeLines(themeColour("text"), this.atLeast(0.82, 6), this.linesAlong(body));
    this.strokeLines(colour, this.atLeast(0.58, 3), this.linesAlong(body));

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
    const radius = this.atLeast(0.54, 7);
    if (isMarked) this.disc(themeColour("text"), head, radius * 1.22);
    this.disc(colour, head, radius);
    this.write(
      String(seat),
      this.pixelOf(head),
      radius * this.scale * (seat < 10 ? 1.4 : 1.15),
      "#000",
    );
  }

  /** Draws the fatal move and the cell that it hit. Some ticks later it draws only a cross. @param {ReplaySnake} snake @param {number} seat @param {number} tick */
  drawDeath(snake, seat, tick) {
    const cells = [headAt(snake, tick), ...(snake.crash?.cells ?? [])];
    const [x, y] = this.point(cells[cells.length - 1]);
    const isFresh = tick - snake.died_at < DEATH_SHOWN;
    if (isFresh && snake.crash) {
      this.strokeLines(themeColour("text"), this.atLeast(0.14, 1.5), this.linesAlong(cells));
      this.ring(APPLE, [x, y], this.atLeast(0.72, 9), this.atLeast(0.14, 2));
    }
    const arm = this.atLeast(0.32, 4);
    const cross = [
      [x - arm, y - arm, 2 * arm, 2 * arm],
      [x - arm, y + arm, 2 * arm, -2 * arm],
    ];
    this.pen.globalAlpha = isFresh ? 1 : 0.5;
    this.strokeLines(themeColour(isFresh ? "text" : "board"), arm, cross);
    this.strokeLines(seriesColour(seat), arm / 2, cross);
    this.pen.globalAlpha = 1;
  }

  /** Draws the most important labels first, since one that finds no free place is left out. @param {number} tick @param {number | null} marked */
  drawLabels(tick, marked) {
    const { replay } = this;
    this.labels = [];
    const seats = [...replay.snakes.keys()].sort(
      (a, b) => Number(b === marked) - Number(a === marked),
    );
    for (const seat of seats) {
      const snake = replay.snakes[seat];
      const name = shortened(snakeName(replay, seat), 18);
      if (!isDead(snake, tick)) this.label(name, headAt(snake, tick));
      else if (tick - snake.died_at < DEATH_SHOWN)
        this.label(`${name}: ${snake.death}`, headAt(snake, tick));
    }
    for (const seat of seats) {
      const visit = replay.snakes[seat].visits
        .filter((then) => then <= tick && tick - then < VISIT_SHOWN)
        .pop();
      if (visit !== undefined)
        this.label(`+1 ${shortened(snakeName(replay, seat), 12)}`, replay.ferret[visit]);
    }
    this.label("ferret", replay.ferret[tick], themeColour("muted"));
  }

  /** @param {number[]} point */
  pixelOf(point) {
    return point.map((at, axis) => this.corner[axis] + (at + 0.5) * this.scale);
  }

  /** Puts a label above or below a cell, inside the board and clear of the other labels. @param {string} text @param {number} cell */
  label(text, cell, colour = themeColour("text")) {
    const { canvas, corner, pen } = this;
    const size = LABEL_PIXELS * devicePixelRatio;
    const [across, down] = this.pixelOf(this.point(cell));
    if (across < 0 || down < 0 || across > canvas.width || down > canvas.height) return;
    pen.font = `600 ${size}px system-ui, sans-serif`;
    const half = pen.measureText(text).width / 2 + 3;
    const [left, top] = corner.map((at) => Math.max(0, at));
    const x = clamp(across, left + half, canvas.width - left - half);
    const gap = this.atLeast(0.8, 9) * this.scale + size / 2;
    const y = [-gap, gap, -gap - size * 1.2, gap + size * 1.2]
      .map((offset) => down + offset)
      .find(
        (line) =>
          line > top + size / 2 &&
          line < canvas.height - top - size / 2 &&
          this.labels.every(
            (other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - line) > size,
          ),
      );
    if (y === undefined) return;
    this.labels.push({ text, x, y, half });
    this.write(text, [x, y], size, colour, themeColour("board"));
  }

  /** @param {string} text @param {number[]} pixel @param {number} size In pixels. @param {string} colour */
  write(text, [x, y], size, colour, halo = "") {
    const { pen } = this;
    pen.save();
    pen.setTransform(1, 0, 0, 1, x, y + size / 16);
    Object.assign(pen, {
      font: `600 ${size}px system-ui, sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: colour,
      strokeStyle: halo,
      lineWidth: size / 4,
    });
    if (halo) pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }
}
