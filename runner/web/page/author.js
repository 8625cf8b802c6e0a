// The section with which an author's page opens: their own bot, whether it is ranked or not.

/** Gives the seat of the author's worst placed snake. @param {Replay} replay @param {string} author */
function ownSeat({ snakes }, author) {
  const own = snakes.filter(({ bot }) => bot === author).sort((a, b) => b.place - a.place);
  return snakes.indexOf(own[0]);
}

/** Offers each match of an author's page. @param {Tournament} tournament @param {string} author */
function ownMatchOptions(tournament, author) {
  return tournament.data.replays.map((replay) => {
    const seat = ownSeat(replay, author);
    const { version, place, death, died_at: tick } = replay.snakes[seat];
    const isListed = tournament.standings.some(
      (one) => one.label === author && one.version === version,
    );
    const end =
      death === null ? "alive at the end" : `${describeEnd(replay, seat)} in tick ${tick}`;
    return element(
      "option",
      { value: addressOf({ match: replay.match_id, of: `${author}@${version}`, seat }) },
      `Match ${replay.match_id}${isListed ? "" : `, version ${version}`}: place ${place}, ${end}`,
    );
  });
}

/** @param {Row | undefined} standing */
function whyNotRanked(standing) {
  if (!standing) return "It is not in this ranking.";
  if (standing.disqualified !== null) return `It is disqualified: ${standing.disqualified}`;
  return standing.version === null
    ? "It is unranked, since it cannot be built or started."
    : `It is unranked, since no match of its version ${standing.version} counts yet.`;
}

/** @param {Tournament} tournament @param {string} author */
function ownForfeits(tournament, author) {
  return unpack(tournament.data.forfeitNotes).flatMap((note) => {
    const replay = tournament.data.replays.find(({ match_id: id }) => id === note.match_id);
    const seat = replay?.snakes.findIndex(
      ({ bot, death }) => bot === author && death === note.cause,
    );
    return [
      element("h3", {}, `Forfeit by ${note.cause} in match ${note.match_id}: ${note.how}`),
      element(
        "p",
        {},
        `Version ${note.version}. `,
        seat === undefined ? "" : watchLink(note.match_id, null, seat),
      ),
      ...(note.stderr ? endOfStderr(note.stderr) : [remark("It wrote nothing to stderr.")]),
    ];
  });
}

/** Takes the author's own sections out of the list of bots. @param {Tournament} tournament @param {string} author @param {BotSection[]} bots */
function authorSection(tournament, author, bots) {
  const own = bots.filter((_, number) => tournament.standings[number].bot === author);
  const standing = tournament.standings.find(({ bot }) => bot === author);
  own[0]?.setOpen(true);
  return section(
    "own",
    `Your bot: ${author}`,
    "This page is for its author. It holds what this bot wrote on stderr, so think before you pass it on.",
    ...tournament.data.troubles.map((trouble) => element("p", { class: "warning" }, trouble)),
    ...(own.length > 0 ? own.map(({ root }) => root) : [element("p", {}, whyNotRanked(standing))]),
    ...ownForfeits(tournament, author),
  );
}
