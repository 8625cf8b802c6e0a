// Draws one tick of a replay, as far as the camera shows it.

const FERRET_TRAIL = 10;
// A death keeps its label and its arrow, and a visit its sign, for this many ticks.
const DEATH_SHOWN = 8;
const VISIT_SHOWN = 3;
// A label tries to stay off this many segments behind each head.
const NECK_CELLS = 12;

class Scene {
  /** @param {HTMLCanvasElement} canvas @param {Camera} camera @param {Replay} replay @param {number} tick @param {number | null} marked */
  constructor(canvas, camera, replay, tick, marked) {
    this.camera = camera;
    this.replay = replay;
    this.tick = tick;
    this.marked = marked;
    this.brush = new Brush(canvas, camera.width, camera.height, camera.scale);
    /** Each seat's cells. @type {number[][][]} */
    this.owned = replay.snakes.map(() => []);
    for (const [cell, seat] of ownersAt(replay, tick)) this.owned[seat].push(this.point(cell));
  }

  /** Gives the labels that it has written. */
  draw() {
    for (const pane of this.camera.panes) this.drawPane(pane);
    return this.drawLabels();
  }

  /** @param {Pane} pane */
  drawPane(pane) {
    const { brush } = this;
    const { pen } = brush;
    pen.save();
    pen.beginPath();
    pen.rect(pane.left, pane.top, pane.width, pane.height);
    pen.clip();
    pen.fillStyle = brush.ground;
    pen.fill();
    Object.assign(pen, { strokeStyle: themeColour("line"), lineWidth: 2 });
    pen.stroke();
    // A layer is finished on all copies of the board before the next, since signs reach over its edges.
    const { drawGround, drawApples, drawBodies, drawHeads, drawDeaths, drawFerret } = this;
    for (const layer of [drawGround, drawApples, drawBodies, drawHeads, drawDeaths, drawFerret]) {
      for (const corner of this.camera.copiesIn(pane)) {
        brush.useCells(corner);
        layer.call(this);
      }
    }
    pen.restore();
  }

  /** @param {number} cell */
  point(cell) {
    return pointOf(this.replay, cell);
  }

  /** Gives the offset to a neighbour, which may be across an edge. @param {number} from @param {number} to */
  way(from, to) {
    const target = this.point(to);
    return this.point(from).map((start, axis) => {
      const gap = target[axis] - start;
      return Math.abs(gap) > 1 ? -Math.sign(gap) : gap;
    });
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

  /** A snake is still shown in the tick of its death. */
  shownSnakes() {
    return [...this.replay.snakes.entries()].filter(([, snake]) => !isDead(snake, this.tick - 1));
  }

  /** @param {ReplaySnake} snake */
  hasJustDied(snake) {
    return isDead(snake, this.tick) && this.tick - snake.died_at < DEATH_SHOWN;
  }

  /** Gives the cells from a dead snake's head to the one that it hit. @param {ReplaySnake} snake */
  fatalMove(snake) {
    return [headAt(snake, this.tick), ...(snake.crash?.cells ?? [])];
  }

  drawGround() {
    const { brush, replay, tick } = this;
    replay.snakes.forEach((snake, seat) => {
      if (isDead(snake, tick)) brush.ownedByTheDead(this.owned[seat]);
      else brush.owned(seriesColour(seat), this.owned[seat]);
    });
    replay.snakes.forEach((snake, seat) => {
      for (const cell of pendingClaims(replay, snake, tick))
        brush.claim(seriesColour(seat), this.point(cell));
    });
    const edges = [
      [-0.5, -0.5, 0, replay.height],
      [-0.5, -0.5, replay.width, 0],
    ];
    brush.edge(edges.filter((_, axis) => this.camera.isCropped[axis]));
  }

  drawApples() {
    const { tick } = this;
    const { apples, snakes } = this.replay;
    // In the tick of a death the body is still shown, and not yet its apples.
    const dying = new Set(
      snakes.flatMap((snake) => (snake.died_at === tick && snake.death ? bodyAt(snake, tick) : [])),
    );
    for (let at = 0; at < apples.length && apples[at + 1] <= tick; at += 3) {
      if ((apples[at + 2] < 0 || tick < apples[at + 2]) && !dying.has(apples[at]))
        this.brush.apple(this.point(apples[at]));
    }
  }

  drawBodies() {
    for (const [seat, snake] of this.shownSnakes()) {
      const body = bodyAt(snake, this.tick);
      const colour = seriesColour(seat);
      this.brush.body(colour, this.linesAlong(body), seat === this.marked);
      // Where it crosses itself, the newer stretch is a bridge over the older.
      const passed = new Set();
      body.forEach((cell, at) => {
        if (passed.has(cell))
          this.brush.bridge(colour, this.point(cell), this.way(body[at - 1], cell));
        passed.add(cell);
      });
    }
  }

  drawHeads() {
    for (const [seat, snake] of this.shownSnakes()) {
      const [neck, head] = bodyAt(snake, this.tick).slice(-2);
      const point = this.point(headAt(snake, this.tick));
      if (snake.sprints.includes(this.tick)) this.drawSprint(point, this.way(neck, head));
      this.brush.head(seriesColour(seat), point, String(seat), seat === this.marked);
    }
  }

  /** The sign lies behind the head, so just after an edge it belongs on the far side. @param {number[]} head @param {number[]} way */
  drawSprint(head, way) {
    const beyond = head.map((at, axis) => at + way[axis] * this.camera.cells[axis]);
    for (const point of [head, beyond]) this.brush.sprint(point, way);
  }

  /** Draws each fatal move and the cell that it hit. Some ticks later it draws only a cross. */
  drawDeaths() {
    this.replay.snakes.forEach((snake, seat) => {
      if (!isDead(snake, this.tick)) return;
      const cells = this.fatalMove(snake);
      const hit = this.point(cells[cells.length - 1]);
      if (this.hasJustDied(snake) && snake.crash) this.brush.crash(this.linesAlong(cells), hit);
      this.brush.cross(seriesColour(seat), hit, this.hasJustDied(snake));
    });
  }

  drawFerret() {
    const { brush, replay, tick } = this;
    const trail = replay.ferret.slice(Math.max(0, tick - FERRET_TRAIL), tick + 1);
    for (let step = 1; step < trail.length; step += 1) {
      const lines = this.linesAlong(trail.slice(step - 1, step + 1));
      brush.faintly((0.55 * step) / trail.length, () => brush.lines(brush.ink, 0.1, lines));
    }
    brush.focus(this.point(focusAt(replay, tick).cell));
    const place = this.point(replay.ferret[tick]);
    replay.snakes.forEach(({ visits }, seat) => {
      if (visits.includes(tick)) brush.visit(seriesColour(seat), place);
    });
    brush.ferret(place);
  }

  /** Gives labels that know what they must not cover. */
  emptyLabels() {
    const { brush, replay, tick } = this;
    const labels = new Labels(brush, this.camera);
    for (const snake of replay.snakes.filter((one) => this.hasJustDied(one))) {
      for (const cell of this.fatalMove(snake))
        labels.keepClear(this.point(cell), brush.crashRadius * 1.12);
    }
    for (const [, snake] of this.shownSnakes()) {
      labels.keepClear(this.point(headAt(snake, tick)), brush.headRadius);
      for (const cell of bodyAt(snake, tick).slice(-NECK_CELLS)) labels.avoid(this.point(cell));
    }
    labels.keepClear(this.point(replay.ferret[tick]), brush.atLeast(0.4, 4));
    return labels;
  }

  /** Writes the most important labels first, since one that finds no free place is left out. */
  drawLabels() {
    const { replay, tick, marked } = this;
    const labels = this.emptyLabels();
    /** @param {number} seat */
    const urgency = (seat) => (seat === marked ? 2 : Number(this.hasJustDied(replay.snakes[seat])));
    const seats = [...replay.snakes.keys()].sort((a, b) => urgency(b) - urgency(a));
    for (const seat of seats) {
      const snake = replay.snakes[seat];
      const name = shortened(snakeName(replay, seat), 18);
      const head = this.point(headAt(snake, tick));
      if (!isDead(snake, tick)) labels.write(name, head, seat === marked);
      else if (this.hasJustDied(snake)) labels.write(`${name}: ${snake.death}`, head, true);
    }
    for (const seat of seats) {
      const visit = replay.snakes[seat].visits
        .filter((then) => then <= tick && tick - then < VISIT_SHOWN)
        .pop();
      if (visit === undefined) continue;
      const name = shortened(snakeName(replay, seat), 12);
      labels.write(`+1 ${name}`, this.point(replay.ferret[visit]), false);
    }
    labels.write("ferret", this.point(replay.ferret[tick]), false, this.brush.muted);
    return labels.written;
  }
}
