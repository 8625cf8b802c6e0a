// The replay viewer: a scene, its controls, and each snake's state.

const SPEEDS = [2, 5, 10, 20, 50, 100];

/** @type {Record<string, string>} */
const DEATHS = {
  self: "ran into itself",
  collision: "ran into another snake",
  "head-on": "met another head",
  exit: "its program ended",
  crash: "its program crashed",
  timeout: "ran out of time",
  memory: "ran out of memory",
  output: "wrote too much",
};

/** @param {Replay} replay */
function replayTitle(replay) {
  const names = replay.snakes.map((snake) => shortened(snake.name));
  return `Match ${replay.id}: ${names.length > 4 ? counted(names.length, "snake") : names.join(" v ")}`;
}

/** @param {Replay} replay @param {number} seat @param {number} tick */
function snakeStatus(replay, seat, tick) {
  const snake = replay.snakes[seat];
  const visits = snake.visits.filter((visit) => visit <= tick).length;
  const facts = [`length ${bodyAt(snake, tick).length}`, counted(visits, "ferret visit")];
  if (snake.sprints.includes(tick)) facts.push("sprinting");
  if (snake.death && isDead(snake, tick)) {
    facts.push(`died in tick ${snake.diedAt}: ${snake.death} (${DEATHS[snake.death]})`);
  }
  const namesakes = replay.snakes.filter((other) => other.name === snake.name).length > 1;
  const badge = element("span", { class: "badge" }, String(seat + 1));
  Object.assign(badge.style, { background: seriesColour(seat), color: "#000" });
  return element(
    "li",
    {},
    badge,
    element(
      "span",
      {},
      element("strong", {}, namesakes ? `${snake.name}@${snake.version}` : snake.name),
      tick === replay.ticks ? ` · place ${snake.place}` : "",
    ),
    element("span", { class: "muted" }, facts.join(" · ")),
  );
}

function viewerKey() {
  const lines = [
    "The diamond is the ferret, with its trail.",
    "Tinted cells are claimed: their owner scores when the ferret comes.",
    "A ringed head is sprinting. A bridge is a snake crossing itself.",
    "The edges wrap round. A cross marks a death.",
    "Keys: space plays and pauses, ← and → step (ten with Shift), Home and End jump, + and − change the speed.",
  ];
  return element("ul", { class: "key" }, ...lines.map((line) => element("li", {}, line)));
}

class Viewer {
  /** @param {Replay} replay */
  constructor(replay) {
    this.tick = 0;
    this.playing = false;
    this.frame = 0;
    this.canvas = element("canvas", { role: "img", "aria-label": "The board" });
    this.scene = new Scene(this.canvas, replay);
    this.scrubber = element("input", { type: "range", min: "0", "aria-label": "Tick" });
    this.scrubber.addEventListener("input", () => this.jump(Number(this.scrubber.value)));
    this.playButton = button("Play", () => this.play(!this.playing), { class: "play" });
    this.speed = element(
      "select",
      { "aria-label": "Speed" },
      ...SPEEDS.map((speed) => element("option", { value: String(speed) }, `${speed} ticks/s`)),
    );
    this.speed.value = "10";
    this.counter = element("output");
    this.snakes = element("ol", { class: "snakes" });
    const controls = element(
      "div",
      { class: "controls" },
      button("|‹", () => this.jump(0), { "aria-label": "Start" }),
      button("‹", () => this.jump(this.tick - 1), { "aria-label": "Step back" }),
      this.playButton,
      button("›", () => this.jump(this.tick + 1), { "aria-label": "Step forward" }),
      button("›|", () => this.jump(Infinity), { "aria-label": "End" }),
      this.speed,
      this.counter,
    );
    this.root = element(
      "div",
      { class: "viewer", tabindex: "0" },
      element("div", {}, this.canvas, this.scrubber, controls),
      element("div", {}, this.snakes, viewerKey()),
    );
    this.root.addEventListener("keydown", (event) => this.press(event));
    this.load(replay);
    drawInEveryScheme(() => this.show(this.tick));
  }

  /** @param {Replay} replay */
  load(replay) {
    this.scene = new Scene(this.canvas, replay);
    this.scrubber.max = String(replay.ticks);
    this.jump(0);
  }

  /** @param {number} tick */
  show(tick) {
    const { replay } = this.scene;
    this.tick = Math.max(0, Math.min(replay.ticks, tick));
    this.scrubber.value = String(this.tick);
    this.counter.value = `tick ${this.tick} of ${replay.ticks}`;
    this.snakes.replaceChildren(
      ...replay.snakes.map((_, seat) => snakeStatus(replay, seat, this.tick)),
    );
    this.scene.draw(this.tick);
  }

  /** @param {number} tick */
  jump(tick) {
    this.play(false);
    this.show(tick);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.playButton.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.frame);
    if (!playing) return;
    if (this.tick === this.scene.replay.ticks) this.show(0);
    let last = performance.now();
    let due = 0;
    const advance = () => {
      const now = performance.now();
      // A tab that was hidden does not catch up.
      due += (Math.min(now - last, 250) / 1000) * Number(this.speed.value);
      last = now;
      if (due >= 1) this.show(this.tick + Math.floor(due));
      due %= 1;
      if (this.tick < this.scene.replay.ticks) this.frame = requestAnimationFrame(advance);
      else this.play(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    /** @param {number} by */
    const changeSpeed = (by) => {
      this.speed.selectedIndex = Math.max(
        0,
        Math.min(SPEEDS.length - 1, this.speed.selectedIndex + by),
      );
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.jump(this.tick - stride),
      ArrowRight: () => this.jump(this.tick + stride),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      "+": () => changeSpeed(1),
      "=": () => changeSpeed(1),
      "-": () => changeSpeed(-1),
    };
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (actions[event.key] && !pressesButton && !isShortcut && !event.defaultPrevented) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
