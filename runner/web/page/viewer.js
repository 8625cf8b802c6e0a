// The replay viewer: a board and its controls. It sends "move" when its reader changes what it shows.

const SPEEDS = [2, 5, 10, 20, 50, 100];
const TICKS_BEFORE_DEATH = 6;
// A longer list of snakes would push the legend off the screen, so it goes below the legend.
const MANY_SNAKES = 5;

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
    this.camera = new Camera(replay);
    /** The labels that are on the board. @type {Labels["written"]} */
    this.labels = [];
    this.canvas = element("canvas", { class: "board", role: "img", "aria-label": "The board" });
    this.list = new SnakeList(replay, () => {});
    this.timeline = new Timeline((tick) => this.jump(tick));
    this.playButton = button("Play", () => this.play(!this.playing), { class: "play" });
    this.speed = choice(
      "Speed",
      SPEEDS.map((speed) => [String(speed), `${speed} ticks/s`]),
      () => {},
    );
    this.speed.value = "10";
    this.zoomOut = button("−", () => this.zoomBy(0.5), { class: "zoom", "aria-label": "Zoom out" });
    this.zoomIn = button("+", () => this.zoomBy(2), { class: "zoom", "aria-label": "Zoom in" });
    this.counter = element("output");
    this.ending = element("div", { class: "ending", "aria-live": "polite" });
    this.ferret = element("p", { class: "ferret" });
    this.logs = element("div", { class: "logs" });
    this.root = element(
      "div",
      { class: "viewer", tabindex: "0" },
      this.ending,
      element("div", { class: "stage" }, ...this.controls(), this.canvas, this.timeline.root),
      this.list.root,
      this.ferret,
      viewerLegend(replay),
      this.logs,
    );
    this.listen();
    this.load(replay, 0, null);
  }

  get zoom() {
    return this.camera.zoom;
  }

  /** The middle of a zoomed view, in cells. It is null while that follows a snake. */
  get centre() {
    const isFree = this.zoom > 1 && (this.followed === null || this.isDragged);
    return isFree ? this.camera.centre : null;
  }

  /** @param {number[]} centre */
  lookAt(centre) {
    this.camera.centre = centre.map((at, axis) => wrapped(at, this.camera.cells[axis]));
    this.isDragged = true;
    this.draw();
  }

  controls() {
    const steps = [
      button("|‹", () => this.jump(0), { "aria-label": "Start" }),
      button("‹", () => this.jump(this.tick - 1), { "aria-label": "Step back" }),
      this.playButton,
      button("›", () => this.jump(this.tick + 1), { "aria-label": "Step forward" }),
      button("›|", () => this.jump(Infinity), { "aria-label": "End" }),
    ];
    const settings = [this.counter, this.speed, this.zoomOut, this.zoomIn];
    return [
      element("div", { class: "steps" }, ...steps),
      element("div", { class: "settings" }, ...settings),
    ];
  }

  listen() {
    const redraw = () => this.draw();
    // Drawing sets the board's height, which browsers do not allow while they report sizes.
    new ResizeObserver(() => requestAnimationFrame(redraw)).observe(this.timeline.root);
    addEventListener("resize", redraw);
    darkScheme.addEventListener("change", redraw);
    document.addEventListener("keydown", (event) => this.press(event));
    // Otherwise the button that has the focus would act when the space bar comes up again.
    document.addEventListener("keyup", (event) => {
      if (event.key === " " && this.takesKeys(event)) event.preventDefault();
    });
    const startPinch = () => {
      const { shownZoom } = this.camera;
      return (/** @type {number} */ factor) =>
        this.zoomTo(Math.min(shownZoom * factor, this.camera.usefulZoom));
    };
    watchGestures(this.canvas, (pixels) => this.drag(pixels), startPinch);
  }

  /**
   * Without a tick, it opens just before the followed snake's end.
   * @param {Replay} replay @param {number | null} tick @param {number | null} followed
   */
  load(replay, tick, followed, zoom = 1) {
    this.play(false);
    this.replay = replay;
    this.camera = new Camera(replay);
    this.camera.setZoom(zoom);
    const list = new SnakeList(replay, (seat) => this.follow(seat));
    this.list.root.replaceWith(list.root);
    this.list = list;
    this.mark(followed !== null && replay.snakes[followed] ? followed : null);
    this.timeline.load(replay);
    this.root.style.setProperty("--shape", String(replay.width / replay.height));
    this.root.classList.toggle("wide", this.camera.isWide);
    this.root.classList.toggle("many", replay.snakes.length >= MANY_SNAKES);
    const end = this.followed === null ? 0 : replay.snakes[this.followed].died_at || replay.ticks;
    this.show(tick ?? end - TICKS_BEFORE_DEATH);
  }

  /** @param {number | null} seat */
  mark(seat) {
    this.followed = seat;
    this.isDragged = false;
    this.ending.replaceChildren(...endingOf(this.replay, seat));
  }

  /** @param {number} tick */
  show(tick) {
    const { replay, followed } = this;
    this.tick = clamp(Math.floor(tick) || 0, 0, replay.ticks);
    this.timeline.show(this.tick);
    this.counter.value = `tick ${this.tick} of ${replay.ticks}`;
    this.list.show(this.tick, followed);
    this.ferret.textContent = describeFerret(replay, this.tick);
    this.logs.replaceChildren(...logsAt(replay, this.tick, followed));
    for (const text of this.logs.querySelectorAll("pre")) text.scrollTop = text.scrollHeight;
    this.draw();
  }

  draw() {
    const { camera, canvas, replay, tick, followed } = this;
    // A viewer that is not on the page has no width. It is drawn when it gets one.
    if (canvas.clientWidth === 0) return;
    if (followed !== null && !this.isDragged)
      camera.centre = pointOf(replay, headAt(replay.snakes[followed], tick)).map((at) => at + 0.5);
    camera.fit(canvas.clientWidth, parseFloat(getComputedStyle(canvas).maxHeight));
    canvas.style.height = `${camera.height}px`;
    canvas.classList.toggle("zoomed", camera.shownZoom > 1);
    // A button that was disabled outright would lose the keyboard's focus.
    this.zoomOut.setAttribute("aria-disabled", String(camera.shownZoom === 1));
    this.zoomIn.setAttribute("aria-disabled", String(camera.shownZoom === camera.usefulZoom));
    this.labels = new Scene(canvas, camera, replay, tick, followed).draw();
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
    this.mark(this.followed === seat && !this.isDragged ? null : seat);
    this.moveTo(this.tick);
    // On a phone the names are far below what they change. The keyboard's focus must stay in view.
    if (this.followed !== null && !this.list.root.querySelector(":focus-visible"))
      this.ending.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    const before = this.zoom;
    this.camera.setZoom(zoom);
    if (this.zoom !== before) this.moveTo(this.tick);
  }

  /** It stops at the first power of two that shows the most, so that each step is seen. @param {number} factor */
  zoomBy(factor) {
    const most = 2 ** Math.ceil(Math.log2(this.camera.usefulZoom));
    this.zoomTo(Math.min(Math.min(this.zoom, most) * factor, most));
  }

  /** @param {number[]} pixels */
  drag(pixels) {
    if (this.camera.shownZoom === 1) return;
    this.camera.drag(pixels);
    this.isDragged = true;
    this.draw();
    this.dispatchEvent(new Event("move"));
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
   * and up and down still work a list. Only fields for text, and other sections' fields, keep theirs.
   * @param {KeyboardEvent} event
   */
  takesKeys({ target, ctrlKey, metaKey, altKey }) {
    // A root that is detached or hidden has an empty box at the origin, which is not in view.
    const { top, bottom } = this.root.getBoundingClientRect();
    if (ctrlKey || metaKey || altKey || !(target instanceof Element)) return false;
    if ((this.root.closest("section") ?? this.root).contains(target))
      return bottom > 0 && top < innerHeight && !target.matches("input:not([type=range])");
    const isField = target.matches("input, select, summary, .matrix, .pixels");
    return bottom > innerHeight / 3 && top < (2 * innerHeight) / 3 && !isField;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    const pan = Math.min(this.camera.width, this.camera.height) / 4;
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
      w: () => this.drag([0, pan]),
      a: () => this.drag([pan, 0]),
      s: () => this.drag([0, -pan]),
      d: () => this.drag([-pan, 0]),
    };
    if (actions[event.key] && this.takesKeys(event)) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
