// Writes one tick's labels on the board, where they hide nothing that matters.

const LABEL_PIXELS = 13;
const LABEL_HEIGHT = 16;
// Beyond this share of the canvas, more names would hide the play on a small screen.
const MOST_LABELLED = 0.12;

/** @param {Box} one @param {Box} other */
function overlap(one, other) {
  return (
    one.left < other.left + other.width &&
    other.left < one.left + one.width &&
    one.top < other.top + other.height &&
    other.top < one.top + one.height
  );
}

class Labels {
  /** @param {Brush} brush @param {Camera} camera */
  constructor(brush, camera) {
    this.brush = brush;
    this.camera = camera;
    /** @type {(Box & { text: string })[]} */
    this.written = [];
    /** No label covers these. @type {Box[]} */
    this.taken = [];
    /** A label covers as few of these as it can. @type {Box[]} */
    this.avoided = [];
    brush.usePixels();
    for (const pane of camera.panes) if (pane.caption) this.writeCaption(pane);
  }

  /** @param {Pane} pane */
  writeCaption({ left, top, caption }) {
    const { pen, muted } = this.brush;
    this.brush.useFont(11, muted);
    const { width } = pen.measureText(caption);
    pen.fillText(caption, left + width / 2, top - 7);
    this.taken.push({ left, top: top - 13, width, height: 12 });
  }

  /** Gives the square around a cell, if that is in view. @param {number[]} point @param {number} radius In cells. @returns {Box[]} */
  around(point, radius) {
    const pixel = this.camera.pixelOf(point);
    const half = radius * this.camera.scale;
    return pixel
      ? [{ left: pixel[0] - half, top: pixel[1] - half, width: 2 * half, height: 2 * half }]
      : [];
  }

  /** @param {number[]} point @param {number} radius In cells. */
  keepClear(point, radius) {
    this.taken.push(...this.around(point, radius));
  }

  /** @param {number[]} point */
  avoid(point) {
    this.avoided.push(...this.around(point, 0.3));
  }

  /**
   * Gives the places for a label on each side of a pixel, moved onto the canvas where they would leave it.
   * @param {number[]} pixel @param {number} width @param {number} gap @returns {Box[]}
   */
  placesAround([x, y], width, gap) {
    const [across, down] = [gap + width / 2, gap + LABEL_HEIGHT / 2];
    return [0, 1, -1]
      .flatMap((dx) => [-1, 1, 0].map((dy) => [x + dx * across, y + dy * down]))
      .map(([middle, line]) => ({
        left: clamp(middle - width / 2, 0, this.camera.width - width),
        top: clamp(line - LABEL_HEIGHT / 2, 0, this.camera.height - LABEL_HEIGHT),
        width,
        height: LABEL_HEIGHT,
      }));
  }

  /**
   * Writes a label near a cell, or leaves it out if it finds no place. An urgent one looks further.
   * @param {string} text @param {number[]} point @param {boolean} isUrgent
   */
  write(text, point, isUrgent, colour = this.brush.ink) {
    const { brush, camera } = this;
    const { pen } = brush;
    const pixel = camera.pixelOf(point);
    const area = this.written.reduce((sum, { width }) => sum + width * LABEL_HEIGHT, 0);
    if (!pixel || (!isUrgent && area > MOST_LABELLED * camera.width * camera.height)) return;
    brush.useFont(LABEL_PIXELS, colour);
    const width = Math.min(pen.measureText(text).width + 6, camera.width);
    const gap = brush.atLeast(0.85, 11) * camera.scale;
    const step = Math.max(LABEL_HEIGHT, camera.scale);
    /** @param {Box} place */
    const covered = (place) => this.avoided.filter((box) => overlap(box, place)).length;
    const place = (isUrgent ? [0, 1, 2, 3] : [0, 1])
      .map((steps) =>
        this.placesAround(pixel, width, gap + steps * step).filter(
          (one) => !this.taken.some((box) => overlap(box, one)),
        ),
      )
      .find((places) => places.length > 0)
      ?.reduce((best, one) => (covered(one) < covered(best) ? one : best));
    if (!place) return;
    this.written.push({ ...place, text });
    this.taken.push(place);
    const [x, y] = [place.left + width / 2, place.top + LABEL_HEIGHT / 2 + 1];
    Object.assign(pen, { strokeStyle: brush.ground, lineWidth: LABEL_PIXELS / 4 });
    pen.strokeText(text, x, y, width - 6);
    pen.fillText(text, x, y, width - 6);
  }
}
