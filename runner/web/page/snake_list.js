// Beside the board: how a snake ended, each snake's state at a tick, and what its bot wrote.

const STDERR_LEFT_OUT =
  "Its stderr is left out. To see it, give --private to the command that made this page.";

/** @param {number} seat */
function seatBadge(seat) {
  const badge = element("span", { class: "badge" }, String(seat));
  Object.assign(badge.style, { background: seriesColour(seat), color: "#000" });
  return badge;
}

/** Says how the followed snake ended, and what decided its place. @param {Replay} replay @param {number | null} seat */
function endingOf(replay, seat) {
  if (seat === null) return [remark("Choose a name to follow that snake, and read how it ended.")];
  const { place, ending } = replay.snakes[seat];
  const title = `${snakeName(replay, seat)}: place ${place} of ${replay.snakes.length}`;
  return [
    element("h3", {}, seatBadge(seat), element("span", {}, title)),
    ...ending.map((sentence) => element("p", {}, sentence)),
  ];
}

/** @param {Replay} replay @param {number} seat @param {number} tick */
function snakeFacts(replay, seat, tick) {
  const snake = replay.snakes[seat];
  const visits = snake.visits.filter((visit) => visit <= tick).length;
  const facts = [`length ${bodyAt(snake, tick).length}`, counted(visits, "ferret visit")];
  if (snake.sprints.includes(tick)) facts.push("sprinting");
  if (isDead(snake, tick)) {
    const { cells } = snake.crash ?? { cells: [] };
    const where = cells.length > 0 ? ` at ${cellText(replay, cells[cells.length - 1])}` : "";
    const how = snake.forfeit ? `: ${snake.forfeit}` : where;
    facts.push(`${snake.death} in tick ${snake.died_at}: ${describeEnd(replay, seat)}${how}`);
  }
  return facts.join(" · ");
}

/** The list's rows last as long as the match is shown, so they keep the keyboard's focus. */
class SnakeList {
  /** @param {Replay} replay @param {(seat: number) => void} choose */
  constructor(replay, choose) {
    this.replay = replay;
    this.rows = replay.snakes.map((_, seat) => ({
      name: button(snakeName(replay, seat), () => choose(seat), { title: "Mark and follow it" }),
      place: element("span"),
      facts: element("span", { class: "muted" }),
    }));
    const items = this.rows.map(({ name, place, facts }, seat) =>
      element("li", {}, seatBadge(seat), element("span", {}, name, place), facts),
    );
    this.root = element("ol", { class: "snakes" }, ...items);
  }

  /** @param {number} tick @param {number | null} followed */
  show(tick, followed) {
    const { replay } = this;
    this.rows.forEach(({ name, place, facts }, seat) => {
      name.setAttribute("aria-pressed", String(seat === followed));
      place.textContent = tick === replay.ticks ? ` · place ${replay.snakes[seat].place}` : "";
      facts.parentElement?.classList.toggle("dead", isDead(replay.snakes[seat], tick));
      facts.textContent = snakeFacts(replay, seat, tick);
    });
  }
}

/** @param {[string, number][]} figures */
function figuresText(figures) {
  return figures
    .map(
      ([name, value]) =>
        `${name} = ${Number.isInteger(value) ? value : Number(value.toPrecision(6))}`,
    )
    .join(" · ");
}

/** @param {Replay} replay @param {number} seat @param {number} tick @returns {(Node | string)[]} */
function logAt(replay, seat, tick) {
  const { log, metrics, is_rival: isRival } = replay.snakes[seat];
  const heading = element("h3", {}, `${snakeName(replay, seat)} in tick ${tick}`);
  if (isRival) return [heading, remark("Only its own author is shown its stderr.")];
  const means = metrics.length > 0 ? remark(`Means of this match: ${figuresText(metrics)}`) : "";
  if (log === null)
    return [heading, remark("No log is stored: it wrote none, or keep_logs left it out."), means];
  const entries = log.filter(([then]) => then === tick);
  const text = entries.map(([, written]) => written).join("");
  const figures = figuresText(entries.flatMap(([, , given]) => given));
  const nothing = replay.is_public ? STDERR_LEFT_OUT : "It wrote nothing in this tick.";
  return [
    heading,
    figures && element("p", { class: "figures" }, figures),
    text ? element("pre", {}, text) : remark(nothing),
    means,
  ];
}

/** Shows the logs of the followed snake, or else of all snakes that have any. @param {Replay} replay @param {number} tick @param {number | null} followed */
function logsAt(replay, tick, followed) {
  const talkative = [...replay.snakes.keys()].filter(
    (seat) => replay.snakes[seat].log || replay.snakes[seat].metrics.length > 0,
  );
  const seats = followed !== null && talkative.length > 0 ? [followed] : talkative.slice(0, 4);
  return seats.flatMap((seat) => logAt(replay, seat, tick));
}
