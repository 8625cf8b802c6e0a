// The slider of ticks, with a mark for each death.

class Timeline {
  /** @param {(tick: number) => void} jump */
  constructor(jump) {
    this.jump = jump;
    this.slider = element("input", { type: "range", min: "0", "aria-label": "Tick" });
    this.slider.addEventListener("input", () => jump(Number(this.slider.value)));
    this.notches = element("div", { class: "notches" });
    this.marks = element("div", { class: "marks" });
    this.root = element("div", { class: "timeline" }, this.slider, this.notches, this.marks);
  }

  /**
   * A notch lies at the very tick of a death. The marks are too large for that, so they stand in a
   * row, and share its spare width by the ticks between them.
   * @param {Replay} replay
   */
  load(replay) {
    this.slider.max = String(replay.ticks);
    this.notches.replaceChildren();
    this.marks.replaceChildren();
    const dead = [...replay.snakes.entries()].filter(([, { death }]) => death !== null);
    dead.sort(([, one], [, other]) => one.died_at - other.died_at);
    let last = 0;
    for (const [seat, { died_at: tick }] of dead) {
      const text = `Tick ${tick}: ${snakeName(replay, seat)} ${describeEnd(replay, seat)}`;
      const mark = button(String(seat), () => this.jump(tick), { title: text, "aria-label": text });
      const notch = element("span");
      mark.style.background = notch.style.background = seriesColour(seat);
      notch.style.left = `${(100 * tick) / replay.ticks}%`;
      this.notches.append(notch);
      this.addGap(tick - last);
      this.marks.append(mark);
      last = tick;
    }
    this.addGap(replay.ticks - last);
  }

  /** @param {number} ticks */
  addGap(ticks) {
    const gap = element("span");
    gap.style.flexGrow = String(ticks);
    this.marks.append(gap);
  }

  /** @param {number} tick */
  show(tick) {
    this.slider.value = String(tick);
  }
}
