// Works out which cells are shown where on the canvas. All lengths are in CSS pixels.

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */

/**
 * A part of the canvas that shows the board. `corner` is where the board's own corner lies.
 * @typedef {Box & { corner: number[], caption: string }} Pane
 */

const MOST_ZOOM = 16;
// Zooming stops where no more than this many cells would fit across the room.
const FEWEST_CELLS = 6;
// A board that is this many times longer than wide may be cut into strips.
const THIN_BOARD = 2.5;
// The panels lie below a wide board, so it leaves them some of the height until it is zoomed.
const WIDE_SHARE = 0.62;
const READABLE_CELL = 16;
const STRIP_GAP = 18;

/** @param {number} value @param {number} size */
function wrapped(value, size) {
  return ((value % size) + size) % size;
}

class Camera {
  /** @param {Replay} replay */
  constructor({ width, height }) {
    this.cells = [width, height];
    this.isWide = width >= THIN_BOARD * height;
    this.zoom = 1;
    /** The point of the board that a zoomed view has in its middle, in cells. */
    this.centre = [width / 2, height / 2];
    // fit() works out the rest.
    this.usefulZoom = MOST_ZOOM;
    this.scale = 1;
    this.width = 0;
    this.height = 0;
    /** For each axis, whether only a part of it is shown. */
    this.isCropped = [false, false];
    /** @type {Pane[]} */
    this.panes = [];
  }

  /** It is rounded, since it goes into the address. @param {number} zoom */
  setZoom(zoom) {
    this.zoom = Math.round(100 * clamp(zoom || 1, 1, MOST_ZOOM)) / 100;
  }

  /** The zoom as it is seen. A link may ask for more than is of use on this screen. */
  get shownZoom() {
    return Math.min(this.zoom, this.usefulZoom);
  }

  /** Lays the board out over the whole width, and in no more than that height. @param {number} width @param {number} mostHeight */
  fit(width, mostHeight) {
    const [columns, rows] = this.cells;
    const room = [width, Math.min(mostHeight, width * Math.max(1, rows / columns))];
    const unzoomed = this.isWide ? [width, Math.min(room[1], WIDE_SHARE * mostHeight)] : room;
    const strips = this.stripsFor(unzoomed);
    const whole = this.scaleOf(strips, unzoomed);
    this.usefulZoom = clamp(Math.min(...room) / FEWEST_CELLS / whole, 1, MOST_ZOOM);
    this.scale = whole * this.shownZoom;
    this.isCropped = this.cells.map(
      (cells, axis) => this.shownZoom > 1 && cells * this.scale > room[axis] + 0.5,
    );
    const isCut = strips > 1 && this.shownZoom === 1;
    this.width = width;
    this.panes = isCut ? this.strips(strips) : [this.onePane(room)];
    this.height = Math.ceil(Math.max(...this.panes.map(({ top, height }) => top + height)));
  }

  /** Gives the size of a cell if the whole board is shown in so many strips. @param {number} strips @param {number[]} room */
  scaleOf(strips, [width, height]) {
    const [columns, rows] = this.cells;
    if (strips === 1) return Math.min(width / columns, height / rows);
    const length = Math.ceil(Math.max(columns, rows) / strips);
    return this.isWide
      ? Math.min(width / length, (height / strips - STRIP_GAP) / rows)
      : Math.min((width / strips - STRIP_GAP) / columns, (height - STRIP_GAP) / length);
  }

  /** Each cut makes the board harder to follow, so it must enlarge cells that are too small. @param {number[]} room */
  stripsFor(room) {
    if (Math.max(...this.cells) < THIN_BOARD * Math.min(...this.cells)) return 1;
    let best = 1;
    for (let strips = 2; strips <= 8 && this.scaleOf(best, room) < READABLE_CELL; strips += 1)
      if (this.scaleOf(strips, room) > 1.2 * this.scaleOf(best, room)) best = strips;
    return best;
  }

  /** A wide board's strips lie under each other, and a tall one's side by side. @param {number} count @returns {Pane[]} */
  strips(count) {
    const { scale, isWide } = this;
    const [columns, rows] = this.cells;
    const length = Math.ceil(Math.max(columns, rows) / count);
    const pitch = Math.min(columns, rows) * scale + STRIP_GAP;
    const margin = (this.width - (isWide ? length * scale : count * pitch - STRIP_GAP)) / 2;
    return Array.from({ length: count }, (_, strip) => {
      const first = strip * length;
      const cells = Math.min(length, Math.max(columns, rows) - first);
      const left = margin + (isWide ? 0 : strip * pitch);
      const top = STRIP_GAP + (isWide ? strip * pitch : 0);
      return {
        left,
        top,
        width: (isWide ? cells : columns) * scale,
        height: (isWide ? rows : cells) * scale,
        corner: isWide ? [left - first * scale, top] : [left, top - first * scale],
        caption: `${isWide ? "x" : "y"} ${first}–${first + cells - 1}`,
      };
    });
  }

  /** @param {number[]} room @returns {Pane} */
  onePane(room) {
    const size = this.cells.map((cells, axis) => Math.min(cells * this.scale, room[axis]));
    const start = [(this.width - size[0]) / 2, 0];
    const corner = start.map((at, axis) =>
      this.isCropped[axis] ? at + size[axis] / 2 - this.centre[axis] * this.scale : at,
    );
    return { left: start[0], top: 0, width: size[0], height: size[1], corner, caption: "" };
  }

  /** Gives the corner of each copy of the board that reaches into a pane. The edges wrap, so a zoomed view may have four. @param {Pane} pane */
  copiesIn({ left, top, width, height, corner }) {
    const [across, down] = [
      [left, left + width],
      [top, top + height],
    ].map(([from, to], axis) => {
      if (!this.isCropped[axis]) return [corner[axis]];
      const size = this.cells[axis] * this.scale;
      // A sign may reach a cell beyond its board.
      return [-size, 0, size]
        .map((shift) => corner[axis] + shift)
        .filter((at) => at < to + this.scale && at + size > from - this.scale);
    });
    return across.flatMap((x) => down.map((y) => [x, y]));
  }

  /** Gives the place of a cell's centre on the canvas, or null if it is out of view. @param {number[]} point */
  pixelOf(point) {
    for (const pane of this.panes) {
      for (const corner of this.copiesIn(pane)) {
        const [x, y] = point.map((at, axis) => corner[axis] + (at + 0.5) * this.scale);
        const { left, top, width, height } = pane;
        if (x >= left && x <= left + width && y >= top && y <= top + height) return [x, y];
      }
    }
    return null;
  }

  /** Moves the board by so many pixels along each axis. @param {number[]} pixels */
  drag(pixels) {
    this.centre = this.centre.map((at, axis) =>
      this.isCropped[axis] ? wrapped(at - pixels[axis] / this.scale, this.cells[axis]) : at,
    );
  }
}
