// The report from a server. The ranking is fetched every two seconds, and the statistics when the
// server has new ones.

const POLL_MS = 2000;

/** Throws the server's own reason for a refusal. @param {string} route */
async function fetchJson(route) {
  const response = await fetch(route, { signal: AbortSignal.timeout(30000) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

class ServedPage {
  constructor() {
    this.status = element("div", { id: "status" });
    this.page = new TournamentPage(pageData(), this.status);
    /** @type {Tournament | null} */
    this.tournament = null;
    // The server gives each version of its statistics a number of its own, and 0 while it has none.
    this.statisticsSerial = 0;
  }

  async update() {
    const { status, board, movers, report: serial } = await fetchJson("page/live");
    if (serial !== this.statisticsSerial) {
      this.tournament = serial === 0 ? null : new Tournament(await fetchJson("page/report"), true);
      this.statisticsSerial = serial;
    }
    if (board === null) {
      replaceIfChanged(
        this.status,
        remark(`Waiting for results: ${status.problem ?? "none yet"}.`),
      );
      return;
    }
    replaceIfChanged(this.status, ...statusParts(status));
    await this.page.learn({
      board,
      tournament: this.tournament,
      live: { status, movers },
      matches: (filters) => fetchJson(`api/matches?${new URLSearchParams(filters)}`),
      replay: (id) => fetchJson(`api/matches/${id}`),
    });
  }

  async keepUpdating() {
    for (;;) {
      try {
        if (!document.hidden || this.page.known === null) await this.update();
      } catch {
        replaceIfChanged(
          this.status,
          warning("The server does not answer, so this is not up to date."),
        );
      }
      await new Promise((resume) =>
        setTimeout(resume, this.tournament === null ? POLL_MS / 4 : POLL_MS),
      );
    }
  }
}

onceLoaded(() => new ServedPage().keepUpdating());
