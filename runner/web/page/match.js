// What a replay says of one tick. It knows no rules: every position comes from the engine.

/** @param {ReplaySnake} snake @param {number} tick */
function bodyAt(snake, tick) {
  const last = Math.min(tick, snake.heads.length - 1);
  return snake.path.slice(snake.tails[last], snake.heads[last] + 1);
}

/** @param {ReplaySnake} snake @param {number} tick */
function headAt(snake, tick) {
  return snake.path[snake.heads[Math.min(tick, snake.heads.length - 1)]];
}

/** @param {ReplaySnake} snake @param {number} tick */
function isDead(snake, tick) {
  return snake.death !== null && tick >= snake.died_at;
}

/**
 * Gives a bot's name, with its version if another version of it plays in the same match.
 * @param {{ bot: string, version: string }[]} seats @param {number} seat
 */
function nameInMatch(seats, seat) {
  const { bot, version } = seats[seat];
  return seats.some((other) => other.bot === bot && other.version !== version)
    ? `${bot}@${version}`
    : bot;
}

/** Gives that name, with the seat if the bot has copies. @param {Replay} replay @param {number} seat */
function snakeName({ snakes }, seat) {
  const { bot, version } = snakes[seat];
  const copies = snakes.filter((other) => other.bot === bot && other.version === version).length;
  return nameInMatch(snakes, seat) + (copies > 1 ? ` (seat ${seat})` : "");
}

/** @param {Replay} replay @param {number} cell */
function pointOf({ width }, cell) {
  return [cell % width, Math.floor(cell / width)];
}

/** @param {Replay} replay @param {number} cell */
function cellText(replay, cell) {
  return `(${pointOf(replay, cell).join(", ")})`;
}

/** @param {string} cause @param {string | null} others Whom it hit. */
function describeDeath(cause, others) {
  /** @type {Record<string, string>} */
  const deaths = {
    self: "ran into itself",
    collision: `ran into ${others}`,
    "head-on": `met ${others} head-on`,
    exit: "its program ended",
    crash: "its program crashed",
    timeout: "ran out of time",
    memory: "ran out of memory",
    output: "wrote too much",
  };
  return deaths[cause] ?? cause;
}

/** Says how a snake died. @param {Replay} replay @param {number} seat */
function describeEnd(replay, seat) {
  const { death, crash } = replay.snakes[seat];
  return describeDeath(
    death ?? "",
    crash && crash.others.map((other) => snakeName(replay, other)).join(" and "),
  );
}

/** Gives the seat that owns each claimed cell. @param {Replay} replay @param {number} tick */
function ownersAt({ claims }, tick) {
  /** @type {Map<number, number>} */
  const owners = new Map();
  for (let at = 0; at < claims.length && claims[at] <= tick; at += 3)
    owners.set(claims[at + 1], claims[at + 2]);
  return owners;
}

/** Gives the cells that a snake has entered too recently to own them. @param {Replay} replay @param {ReplaySnake} snake @param {number} tick */
function pendingClaims({ claim_delay: claimDelay }, { path, heads }, tick) {
  /** @param {number} then */
  const pastHead = (then) => heads[clamp(then, 0, heads.length - 1)] + 1;
  return path.slice(pastHead(tick - claimDelay), pastHead(tick));
}

/** @param {Replay} replay @param {number} tick */
function focusAt({ focuses }, tick) {
  let at = 0;
  while (at + 3 < focuses.length && focuses[at + 3] <= tick) at += 3;
  return { cell: focuses[at + 1], algorithm: focuses[at + 2] ? "forgetful" : "left-wall" };
}

/** Says what the ferret's step in this tick scored, and why. @param {Replay} replay @param {number} tick */
function describeFerret(replay, tick) {
  const cell = replay.ferret[tick];
  const owner = ownersAt(replay, tick).get(cell);
  const focus = focusAt(replay, tick);
  let step = "is on a cell that nobody owns";
  if (tick > 0 && cell === replay.ferret[tick - 1]) {
    step = "is shut in, and stays";
  } else if (owner !== undefined && replay.snakes[owner].visits.includes(tick)) {
    step = `visits ${snakeName(replay, owner)}: +1`;
  } else if (owner !== undefined && cell === focusAt(replay, tick - 1).cell) {
    step = "is back on its focus, which scores nothing";
  } else if (owner !== undefined) {
    step = `is on a cell of ${snakeName(replay, owner)}, who is dead and scores nothing`;
  }
  return `The ferret ${step}. Its focus is ${cellText(replay, focus.cell)}, so it moves by ${focus.algorithm}.`;
}

/** @param {Replay} replay */
function replayTitle(replay) {
  const names = replay.snakes.map((_, seat) => shortened(nameInMatch(replay.snakes, seat)));
  return `Match ${replay.match_id}: ${names.length > 4 ? counted(names.length, "snake") : names.join(" v ")}`;
}
