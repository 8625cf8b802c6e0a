// The report from a server. The ranking is fetched every two seconds, and the statistics when the
// server has new ones.

const POLL_MS = 2000;
const EXPERIMENTS = ["sprt", "sweep", "tune"];

class ServedPage {
  constructor() {
    this.status = element("div", { id: "status" });
    this.movers = sideBySide();
    this.machines = new MachineSection([]);
    this.age = element("p", { class: "muted age" }, "The statistics are being worked out.");
    this.matches = new MatchList();
    this.report = new TournamentPage(pageData(), (id) => fetchJson(`api/matches/${id}`), {
      top: [this.movers, this.machines.root, this.age],
      matches: this.matches,
    });
    this.report.heading.after(this.status);
    this.shownBoard = "";
    this.shownReport = 0;
  }

  async update() {
    const { status, board, movers, report } = await fetchJson("page/live");
    this.status.replaceChildren(...statusParts(status));
    this.machines.show(status.machines);
    if (board === null) return;
    // An experiment's answer comes with the statistics. Until then the page must name no leader.
    if (this.shownReport === 0 && EXPERIMENTS.includes(status.command))
      this.report.showConclusion(["The result is being worked out."]);
    const text = JSON.stringify([board, movers]);
    if (text !== this.shownBoard) {
      const isFirst = this.shownBoard === "";
      const standings = standingsOf(board);
      this.shownBoard = text;
      this.report.showBoard(board, "");
      keepingFocus(this.movers, () =>
        this.movers.replaceChildren(
          moversIn("hour", standings, movers[0]),
          moversIn("day", standings, movers[1]),
        ),
      );
      this.matches.offerBots(standings);
      if (isFirst && report === 0 && addressNumber("match") !== null) this.report.followAddress();
    }
    this.matches.refresh();
    if (report !== this.shownReport && !this.isInUse()) await this.updateStatistics(report);
  }

  /** Whether new statistics would take something from under the reader's hands. */
  isInUse() {
    const { above, below, replays } = this.report;
    return [above, below, replays.picker].some((part) => {
      const { top, bottom } = part.getBoundingClientRect();
      return part.matches(":focus-within") && bottom > 0 && top < innerHeight;
    });
  }

  /** @param {number} serial */
  async updateStatistics(serial) {
    if (serial === 0) return;
    const tournament = new Tournament(await fetchJson("page/report"), true);
    const { board, date, scenarios } = tournament.data;
    this.shownReport = serial;
    this.age.textContent = `The statistics below are of ${counted(board.matches, "match", "matches")}, ${date}. They are renewed more rarely than the ranking.`;
    this.matches.offerScenarios(scenarios);
    this.report.showStatistics(tournament);
  }

  async keepUpdating() {
    for (;;) {
      try {
        if (!document.hidden || this.shownBoard === "") await this.update();
      } catch {
        this.status.replaceChildren(
          element(
            "p",
            { class: "warning" },
            "The server does not answer, so this is not up to date.",
          ),
        );
      }
      await new Promise((resume) =>
        setTimeout(resume, this.shownReport === 0 ? POLL_MS / 4 : POLL_MS),
      );
    }
  }
}

new ServedPage().keepUpdating();
