// The replay viewer: a scene and its controls. It sends "move" when its reader changes what it shows.

const SPEEDS = [2, 5, 10, 20, 50, 100];
const MOST_ZOOM = 16;
const TICKS_BEFORE_DEATH = 6;
const MOST_MARK_ROWS = 4;
const MARK_PIXELS = 22;
// On a phone a mark covers this much of the slider.
const MARK_PERCENT = 6;

class Viewer extends EventTarget {
  /** @param {Replay} replay */
  constructor(replay) {
    super();
    this.replay = replay;
    this.tick = 0;
    /** @type {number | null} */
    this.followed = null;
    this.isDragged = false;
    this.playing = false;
    this.frame = 0;
    this.canvas = element("canvas", { role: "img", "aria-label": "The board" });
    this.scene = new Scene(this.canvas, replay);
    this.list = new SnakeList(replay, () => {});
    this.scrubber = element("input", { type: "range", min: "0", "aria-label": "Tick" });
    this.scrubber.addEventListener("input", () => this.jump(Number(this.scrubber.value)));
    this.marks = element("div", { class: "marks" });
    this.playButton = button("Play", () => this.play(!this.playing), { class: "play" });
    this.speed = choice(
      "Speed",
      SPEEDS.map((speed) => [String(speed), `${speed} ticks/s`]),
      () => {},
    );
    this.speed.value = "10";
    this.counter = element("output");
    this.ferret = element("p", { class: "ferret" });
    this.logs = element("div", { class: "logs" });
    this.root = element(
      "div",
      { class: "viewer", tabindex: "0" },
      element("div", {}, this.canvas, this.scrubber, this.marks, this.controls()),
      element("div", {}, this.list.root, this.ferret, this.logs, viewerKey(replay)),
    );
    this.listen();
    this.load(replay, 0, null);
  }

  get zoom() {
    return this.scene.zoom;
  }

  controls() {
    return element(
      "div",
      { class: "controls" },
      button("|‹", () => this.jump(0), { "aria-label": "Start" }),
      button("‹", () => this.jump(this.tick - 1), { "aria-label": "Step back" }),
      this.playButton,
      button("›", () => this.jump(this.tick + 1), { "aria-label": "Step forward" }),
      button("›|", () => this.jump(Infinity), { "aria-label": "End" }),
      this.speed,
      button("Zoom in", () => this.zoomBy(2)),
      button("out", () => this.zoomBy(0.5), { "aria-label": "Zoom out" }),
      this.counter,
    );
  }

  listen() {
    const { canvas } = this;
    const redraw = () => this.show(this.tick);
    new ResizeObserver(redraw).observe(canvas);
    darkScheme.addEventListener("change", redraw);
    document.addEventListener("keydown", (event) => this.press(event));
    // Otherwise the button that has the focus would act when the space bar comes up again.
    document.addEventListener("keyup", (event) => {
      if (event.key === " " && this.takesKeys(event)) event.preventDefault();
    });
    let last = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      last = [event.clientX, event.clientY];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!canvas.hasPointerCapture(pointerId) || this.scene.zoom === 1) return;
      const { centre, scale } = this.scene;
      centre[0] -= ((clientX - last[0]) * devicePixelRatio) / scale;
      centre[1] -= ((clientY - last[1]) * devicePixelRatio) / scale;
      last = [clientX, clientY];
      this.isDragged = true;
      redraw();
    });
  }

  /** Without a tick, it opens just before the followed snake's end. @param {Replay} replay @param {number | null} tick @param {number | null} followed */
  load(replay, tick, followed, zoom = 1) {
    this.play(false);
    if (replay !== this.replay) this.scene = new Scene(this.canvas, replay);
    this.replay = replay;
    this.scene.zoom = clamp(zoom || 1, 1, MOST_ZOOM);
    this.followed = followed !== null && replay.snakes[followed] ? followed : null;
    this.isDragged = false;
    const list = new SnakeList(replay, (seat) => this.follow(seat));
    this.list.root.replaceWith(list.root);
    this.list = list;
    this.canvas.style.aspectRatio = `${replay.width} / ${replay.height}`;
    this.scrubber.max = String(replay.ticks);
    this.markDeaths();
    const end = this.followed === null ? 0 : replay.snakes[this.followed].died_at || replay.ticks;
    this.show(tick ?? end - TICKS_BEFORE_DEATH);
  }

  /** A mark that would cover another goes into a lower row, while there is one. */
  markDeaths() {
    const { replay } = this;
    const dead = [...replay.snakes.entries()].filter(([, { death }]) => death !== null);
    /** @type {number[]} */
    const rowEnds = [];
    const marks = dead
      .sort(([, one], [, other]) => one.died_at - other.died_at)
      .map(([seat, { died_at: tick }]) => {
        const text = `Tick ${tick}: ${snakeName(replay, seat)} ${describeEnd(replay, seat)}`;
        const mark = button(String(seat), () => this.jump(tick), {
          title: text,
          "aria-label": text,
        });
        const left = (100 * tick) / replay.ticks;
        const free = [...rowEnds, -Infinity].findIndex((end) => end <= left);
        const row = free < MOST_MARK_ROWS ? free : rowEnds.indexOf(Math.min(...rowEnds));
        rowEnds[row] = left + MARK_PERCENT;
        Object.assign(mark.style, {
          left: `${left}%`,
          top: `${row * MARK_PIXELS}px`,
          background: seriesColour(seat),
        });
        return mark;
      });
    this.marks.replaceChildren(...marks);
    this.marks.style.height = `${Math.max(1, rowEnds.length) * MARK_PIXELS}px`;
  }

  /** @param {number} tick */
  show(tick) {
    const { replay, followed } = this;
    this.tick = clamp(tick, 0, replay.ticks);
    this.scrubber.value = String(this.tick);
    this.counter.value = `tick ${this.tick} of ${replay.ticks}`;
    this.list.show(this.tick, followed);
    this.ferret.textContent = describeFerret(replay, this.tick);
    this.logs.replaceChildren(...logsAt(replay, this.tick, followed));
    for (const text of this.logs.querySelectorAll("pre")) text.scrollTop = text.scrollHeight;
    this.canvas.classList.toggle("zoomed", this.scene.zoom > 1);
    this.scene.draw(this.tick, followed, !this.isDragged);
  }

  /** @param {number} tick */
  moveTo(tick) {
    this.show(tick);
    this.dispatchEvent(new Event("move"));
  }

  /** @param {number} tick */
  jump(tick) {
    this.play(false);
    this.moveTo(tick);
  }

  /** @param {number} way 1 for the next, and -1 for the one before. */
  jumpToDeath(way) {
    const gaps = this.replay.snakes
      .filter(({ death }) => death)
      .map(({ died_at: diedAt }) => way * (diedAt - this.tick));
    this.jump(this.tick + way * Math.min(...gaps.filter((gap) => gap > 0)));
  }

  /** Choosing the followed snake again lets it go, unless the board was dragged away from it. @param {number} seat */
  follow(seat) {
    this.followed = this.followed === seat && !this.isDragged ? null : seat;
    this.isDragged = false;
    this.moveTo(this.tick);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.scene.zoom = clamp(this.scene.zoom * factor, 1, MOST_ZOOM);
    this.moveTo(this.tick);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.playButton.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.frame);
    if (!playing) return;
    this.moveTo(this.tick === this.replay.ticks ? 0 : this.tick);
    let last = performance.now();
    let due = 0;
    const advance = () => {
      const now = performance.now();
      // A tab that was hidden does not catch up.
      due += (Math.min(now - last, 250) / 1000) * Number(this.speed.value);
      last = now;
      if (due >= 1) this.moveTo(this.tick + Math.floor(due));
      due %= 1;
      if (this.tick < this.replay.ticks) this.frame = requestAnimationFrame(advance);
      else this.play(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  /**
   * The viewer takes the keys while it is in view, whatever was clicked last: Enter still presses a button,
   * and up and down still work a list. Only other sections' fields keep theirs.
   * @param {KeyboardEvent} event
   */
  takesKeys({ target, ctrlKey, metaKey, altKey }) {
    const { top, bottom } = this.root.getBoundingClientRect();
    const isOwn =
      target instanceof Element && Boolean(this.root.closest("section")?.contains(target));
    const isField =
      target instanceof Element && target.matches("input, select, summary, .matrix, .pixels");
    const isInView = isOwn
      ? bottom > 0 && top < innerHeight
      : bottom > innerHeight / 3 && top < (2 * innerHeight) / 3;
    return isInView && (isOwn || !isField) && !ctrlKey && !metaKey && !altKey;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    /** @param {number} by */
    const changeSpeed = (by) => {
      this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, SPEEDS.length - 1);
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.jump(this.tick - stride),
      ArrowRight: () => this.jump(this.tick + stride),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      ",": () => this.jumpToDeath(-1),
      ".": () => this.jumpToDeath(1),
      "+": () => changeSpeed(1),
      "=": () => changeSpeed(1),
      "-": () => changeSpeed(-1),
      z: () => this.zoomBy(2),
      x: () => this.zoomBy(0.5),
    };
    if (actions[event.key] && this.takesKeys(event)) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
