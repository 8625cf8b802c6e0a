// The view of what was played, and of how fair that was.

/** @param {Scenario[]} scenarios */
function boardTable(scenarios) {
  const keys = ["players", "width", "height", "apples", "start_length", "max_ticks", "play_out"];
  const columns = [
    textColumn("Scenario", (row) => row.name),
    textColumn("Settings", (row) => keys.map((key) => `${key}\u00a0${row[key]}`).join(", ")),
  ];
  return dataTable(columns, scenarios);
}

/** @param {Tournament} tournament @returns {View} */
function rulesView(tournament) {
  const { settings } = tournament.data;
  /** @type {Record<string, string>} */
  const measures = { draws: "were drawn", max_ticks: "hit max_ticks", forfeits: "had a forfeit" };
  const versions = [
    textColumn("Bot", displayName),
    textColumn("Version", (row) => row.version ?? "could not play"),
    countColumn("Matches", "matches"),
  ];
  const shares = [
    textColumn("Matches that", (row) => measures[row.measure]),
    countColumn("Count", "matches"),
    ...shareColumns("Share", "share"),
  ];
  const seats = [textColumn("Seat", (row) => String(row.seat)), ...shareColumns("Score", "score")];
  const both = sideBySide(
    section(
      "rules",
      "Rules and versions",
      "What was played, by the config's keys.",
      factList(settings.map(([key, value]) => [key, value.replaceAll(",", ", ")])),
      boardTable(tournament.data.scenarios),
      dataTable(versions, tournament.standings),
    ),
    section(
      "fairness",
      "Fairness",
      "Bots take each seat in turn. A fair seat scores 50%.",
      dataTable(seats, tournament.rows("seats")),
      element("h3", {}, "How matches ended"),
      dataTable(shares, tournament.rows("fairness")),
    ),
  );
  return { title: "Rules", parts: [both] };
}
