// The report as a file, which holds all its data.

/** Gives a replay in the form of /api/matches. @param {Replay} replay @returns {Row} */
function listedMatch({ match_id: id, scenario, round, ticks, snakes }) {
  return { match_id: id, time: null, scenario, round, ticks, seats: snakes };
}

/** Copies of a bot win or draw together, as in the ranking. @param {Row} seat @param {Row[]} seats */
function outcomeOf(seat, seats) {
  const rivals = seats.filter(({ bot, version }) => bot !== seat.bot || version !== seat.version);
  if (!seats.some((other) => other.place === 1 && !rivals.includes(other))) return "loss";
  const isAmongCopies = rivals.length === 0 && seats.length > 1;
  return isAmongCopies || rivals.some(({ place }) => place === 1) ? "draw" : "win";
}

/** Applies the filters of /api/matches, which a file has no server to ask for. @param {Row} match @param {Record<string, string>} filters */
function fitsFilters({ seats, ...match }, { bot, opponent, outcome, death, scenario, round }) {
  /** @param {Row} seat */
  const fits = (seat) =>
    (!bot || isCalled(seat, bot)) &&
    (!opponent ||
      seats.some((/** @type {Row} */ one) => one !== seat && isCalled(one, opponent))) &&
    (!outcome || outcomeOf(seat, seats) === outcome) &&
    (!death ||
      death === (seat.death ?? "survived") ||
      (death === "forfeit" && FORFEITS.includes(seat.death)));
  return (
    seats.some(fits) &&
    (!scenario || match.scenario === scenario) &&
    (!round || match.round === Number(round))
  );
}

/** @param {Tournament} tournament @returns {Known} */
function knownFromFile(tournament) {
  const { board, replays, author } = tournament.data;
  const matches = replays.map(listedMatch).sort((a, b) => b.match_id - a.match_id);
  return {
    board,
    tournament,
    live: null,
    matches: async (filters) => matches.filter((match) => fitsFilters(match, filters)),
    replay: async (id) => {
      const found = replays.find((replay) => replay.match_id === id);
      if (found) return found;
      // An author has no database to run the command on.
      const advice = author === null ? ` ${tournament.commandFor(id)} writes one for it.` : "";
      throw new Error(`Match ${id} is not on this page.${advice}`);
    },
  };
}

function showReport() {
  const tournament = new Tournament(pageData(), false);
  const { title, board } = tournament.data;
  if (tournament.ranked > 0) {
    new TournamentPage(title, "").learn(knownFromFile(tournament));
    return;
  }
  const explanation =
    board.matches === 0
      ? "This database is empty: it holds no matches."
      : "None of the config's bots has played. The option --all lists the earlier ones.";
  showPage(title, section("empty", "No matches yet", explanation));
}

onceLoaded(showReport);
