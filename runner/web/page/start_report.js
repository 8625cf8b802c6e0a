// The report as a file, which holds all its data.

function showReport() {
  const tournament = new Tournament(pageData(), false);
  const { data } = tournament;
  if (tournament.ranked === 0) {
    const explanation =
      data.board.matches === 0
        ? "This database is empty: it holds no matches."
        : "None of the config's bots has played. The option --all lists the earlier ones.";
    showPage(data.title, section("empty", "No matches yet", explanation));
    return;
  }
  /** @type {ReplaySource} */
  const source = async (id) => {
    const found = data.replays.find((replay) => replay.match_id === id);
    if (!found)
      throw new Error(
        `Match ${id} is not on this page. ${tournament.commandFor(id)} writes one for it.`,
      );
    return found;
  };
  const report = new TournamentPage(data.title, source, null);
  report.showBoard(data.board, data.date);
  report.showStatistics(tournament);
}

showReport();
