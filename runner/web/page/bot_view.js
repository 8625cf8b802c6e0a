// The view of one bot: #bot=NAME. An author's page opens with it.

/** The traceback is at the end, so that is what shows. @param {string} text */
function endOfStderr(text) {
  const lines = text.trimEnd().split("\n");
  const earlier = lines.splice(0, lines.length - 12);
  const more = element(
    "details",
    {},
    element("summary", {}, counted(earlier.length, "earlier line")),
    element("pre", {}, earlier.join("\n")),
  );
  return [
    remark("Its stderr ends:"),
    earlier.length > 0 ? more : "",
    element("pre", { class: "end" }, lines.join("\n")),
  ];
}

/** An author's page has the forfeits of that author's versions, and no others. @param {Tournament} tournament @param {Row} standing */
function forfeitNotes(tournament, { bot, label }) {
  const { author, isPublic, forfeitNotes: notes } = tournament.data;
  const nothing = isPublic && author === null ? STDERR_LEFT_OUT : "It wrote nothing to stderr.";
  return unpack(notes)
    .filter((note) => (author === null ? note.bot === label : author === bot))
    .map((note) =>
      element(
        "div",
        { class: "forfeit" },
        element(
          "h3",
          {},
          `Forfeit by ${note.cause} in match `,
          matchLink(tournament, note, null),
          `: ${note.how}`,
        ),
        author === null ? "" : element("p", {}, `Version ${note.version}.`),
        ...(note.stderr ? endOfStderr(note.stderr) : [remark(nothing)]),
      ),
    );
}

/** This part comes from the ranking, which a server renews often. @param {Known} known @param {string} word */
function botSummary({ board, tournament, live }, word) {
  const standings = standingsOf(board);
  const standing = standingCalled(standings, word);
  if (!standing) {
    const later = live ? " If it joins, it will appear here." : "";
    return [warning(`The ranking has no bot called ${word}.${later}`)];
  }
  const { rank, elo, error, bound, version, bot, label } = standing;
  const facts = [
    ...(rank === null ? [] : [`Rank ${rank}`]),
    ...(elo === null ? [] : [`${uncertainFigure(bound, elo, error, 1)} Elo`]),
    ...(version === null ? [] : [`version ${version}`]),
  ];
  const others = standings.filter((row) => row.bot === bot && row !== standing).map(botLink);
  const otherVersion = `This ranking does not list ${word}, so it shows the present version.`;
  return [
    isCalled(standing, word) ? "" : warning(otherVersion),
    element("p", { class: "verdict" }, facts.join(" · ")),
    ...remarksOn(standing, tournament).map((text) => element("p", {}, text)),
    element(
      "p",
      { class: "links" },
      version === null ? "" : link("Its matches", { matches: label }),
      forfeitMark(standing),
      ...others,
    ),
  ];
}

/** @param {Known} known @returns {View} */
function botView(known) {
  const { tournament, live } = known;
  const word = addressText("bot");
  const summary = element("div");
  const standing = standingCalled(tournament?.standings ?? [], word);
  const isOwn = (standing?.bot ?? word) === tournament?.data.author;
  const hasTables = standing !== undefined && standing.elo !== null;
  /** @param {Known} newer */
  const update = (newer) => {
    const isRated = (standingCalled(standingsOf(newer.board), word)?.elo ?? null) !== null;
    const waiting = live && isRated && !hasTables ? remark(WAITING) : "";
    replaceIfChanged(summary, ...botSummary(newer, word), waiting);
  };
  update(known);
  const name = standing ? displayName(standing) : word;
  const made = section(
    "bot",
    isOwn ? `Your bot: ${name}` : name,
    isOwn
      ? "This page is for its author. It holds what this bot wrote on stderr, so think before you pass it on."
      : "",
    ...(isOwn && tournament ? tournament.data.troubles.map(warning) : []),
    summary,
    ...(tournament ? forfeitNotes(tournament, standing ?? { bot: word, label: word }) : []),
    ...(tournament && hasTables
      ? [...botTables(tournament, standing.number), ageOf(tournament)]
      : []),
  );
  return { title: name, parts: [made], update };
}
