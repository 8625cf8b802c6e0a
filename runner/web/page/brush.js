// Draws the signs that the board and its legend share. A unit is a cell, and whole numbers are the
// cells' centres. A line is x, y, dx, dy.

const APPLE = "#d7263d";

class Brush {
  /** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number} scale A cell's size. All three are in CSS pixels. */
  constructor(canvas, width, height, scale) {
    const pixels = [width, height].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
      [canvas.width, canvas.height] = pixels;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.scale = scale;
    this.ink = themeColour("text");
    this.ground = themeColour("board");
    this.muted = themeColour("muted");
    this.usePixels();
    this.pen.clearRect(0, 0, width + 1, height + 1);
    this.pen.lineJoin = "round";
  }

  usePixels() {
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /** @param {number[]} corner Where the board begins, in pixels. */
  useCells([left, top]) {
    const { pen, scale } = this;
    this.usePixels();
    pen.transform(scale, 0, 0, scale, left + scale / 2, top + scale / 2);
  }

  /** Gives a size in cells, but no less than so many pixels. @param {number} cells @param {number} pixels */
  atLeast(cells, pixels) {
    return Math.max(cells, pixels / this.scale);
  }

  get headRadius() {
    return this.atLeast(0.54, 7);
  }

  get crashRadius() {
    return this.atLeast(0.72, 9);
  }

  /** @param {string} colour @param {number} width @param {number[][]} lines */
  lines(colour, width, lines, cap = /** @type {CanvasLineCap} */ ("round")) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: cap });
    pen.beginPath();
    for (const [x, y, dx, dy] of lines) {
      pen.moveTo(x, y);
      pen.lineTo(x + dx, y + dy);
    }
    pen.stroke();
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

  /** @param {number} opacity @param {() => void} draw */
  faintly(opacity, draw) {
    this.pen.globalAlpha = opacity;
    draw();
    this.pen.globalAlpha = 1;
  }

  /** @param {string} colour @param {number[][]} points */
  owned(colour, points) {
    this.pen.fillStyle = colour;
    this.faintly(darkScheme.matches ? 0.22 : 0.18, () => {
      for (const [x, y] of points) this.pen.fillRect(x - 0.46, y - 0.46, 0.92, 0.92);
    });
  }

  /** @param {number[][]} points */
  ownedByTheDead(points) {
    const strokes = points.map(([x, y]) => [x - 0.3, y + 0.3, 0.6, -0.6]);
    this.faintly(0.3, () => this.lines(this.muted, 0.07, strokes));
  }

  /** @param {string} colour @param {number[]} point */
  claim(colour, point) {
    this.faintly(0.6, () => this.disc(colour, point, 0.12));
  }

  /** @param {number[]} point */
  apple([x, y]) {
    this.disc(APPLE, [x, y + 0.06], this.atLeast(0.3, 1.5));
    this.lines(this.muted, 0.08, [[x, y - 0.2, 0.12, -0.2]]);
  }

  /** @param {string} colour @param {number[][]} lines */
  body(colour, lines, isMarked = false) {
    if (isMarked) this.lines(this.ink, this.atLeast(0.82, 6), lines);
    this.lines(colour, this.atLeast(0.58, 3), lines);
  }

  /** @param {string} colour @param {number[]} point @param {number[]} way */
  bridge(colour, [x, y], [dx, dy]) {
    const span = [[x - dx / 2, y - dy / 2, dx, dy]];
    this.lines(this.ground, 0.9, span, "butt");
    this.lines(colour, 0.58, span);
  }

  /** @param {string} colour @param {number[]} point */
  head(colour, [x, y], number = "", isMarked = false) {
    const { pen, scale, headRadius } = this;
    if (isMarked) this.disc(this.ink, [x, y], headRadius * 1.22);
    this.disc(colour, [x, y], headRadius);
    // Browsers have a least size for fonts, so the number cannot be sized in cells.
    pen.save();
    pen.transform(1 / scale, 0, 0, 1 / scale, x, y);
    const size = headRadius * scale * (number.length > 1 ? 1.15 : 1.4);
    this.useFont(size, "#000");
    pen.fillText(number, 0, size / 16);
    pen.restore();
  }

  /** Draws two arrowheads behind a head. @param {number[]} head @param {number[]} way */
  sprint([x, y], [dx, dy]) {
    const arm = this.headRadius * 0.8;
    const arms = [1.75, 2.75].flatMap((behind) => {
      const tip = [x - dx * behind * arm, y - dy * behind * arm];
      return [1, -1].map((side) => [...tip, (side * dy - dx) * arm, (-side * dx - dy) * arm]);
    });
    this.lines(this.ground, arm * 0.6, arms);
    this.lines(this.ink, arm * 0.32, arms);
  }

  /** @param {number[][]} move @param {number[]} point The cell that was hit. */
  crash(move, point) {
    this.lines(this.ink, this.atLeast(0.14, 1.5), move);
    this.ring(APPLE, point, this.crashRadius, this.atLeast(0.14, 2));
  }

  /** @param {string} colour @param {number[]} point @param {boolean} isFresh */
  cross(colour, [x, y], isFresh) {
    const arm = this.atLeast(0.32, 4);
    const strokes = [1, -1].map((way) => [x - arm, y - way * arm, 2 * arm, 2 * way * arm]);
    this.faintly(isFresh ? 1 : 0.5, () => {
      this.lines(isFresh ? this.ink : this.ground, arm, strokes);
      this.lines(colour, arm / 2, strokes);
    });
  }

  /** @param {number[]} point */
  ferret([x, y]) {
    const half = this.atLeast(0.6, 6) / Math.sqrt(8);
    const diagonal = [[x - half, y - half, 2 * half, 2 * half]];
    this.lines(this.ink, this.atLeast(0.6, 6), diagonal, "butt");
  }

  /** @param {number[]} point */
  focus([x, y]) {
    Object.assign(this.pen, { strokeStyle: this.ink, lineWidth: this.atLeast(0.07, 1) });
    this.pen.strokeRect(x - 0.5, y - 0.5, 1, 1);
  }

  /** @param {string} colour @param {number[]} point */
  visit(colour, point) {
    this.ring(colour, point, this.atLeast(0.75, 8), this.atLeast(0.2, 2));
  }

  /** @param {number[][]} lines */
  edge(lines) {
    this.pen.setLineDash([5 / this.scale, 4 / this.scale]);
    this.lines(this.muted, 1 / this.scale, lines, "butt");
    this.pen.setLineDash([]);
  }

  /** @param {number} size In pixels. @param {string} colour */
  useFont(size, colour) {
    Object.assign(this.pen, {
      font: `600 ${size}px system-ui, sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: colour,
    });
  }
}
