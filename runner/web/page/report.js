// The page of a tournament, from a file or from a server. It shows what the address names.

class TournamentPage {
  /** @param {string} title @param {ReplaySource} source @param {{ top: Node[], matches: MatchList } | null} served */
  constructor(title, source, served) {
    this.served = served;
    this.comparison = new Comparison();
    this.leaderboard = new Leaderboard(this.comparison);
    this.replays = new ReplaySection(source);
    this.heading = remark("");
    this.notes = element("div");
    this.own = element("div");
    this.news = element("div");
    this.above = element("div");
    this.below = element("div");
    this.missing = element("p", { class: "warning", hidden: "" });
    /** @type {BotSection[]} */
    this.bots = [];
    /** An experiment's answer, which takes the place of the leaderboard's. @type {string | null} */
    this.answer = null;
    this.figures = element("div", { id: "figures" });
    this.leaderboard.verdict.after(this.figures);
    const links = {
      own: "Your bot",
      leaderboard: "Leaderboard",
      news: "News",
      invasion: "Invasion",
      payoffs: "Payoffs",
      factors: "Factors",
      boards: "Boards",
      history: "Charts",
      "head-to-head": "Head to head",
      ...(served ? { matches: "Matches" } : {}),
      replays: "Replays",
      rules: "Rules",
      bots: "Bots",
    };
    this.nav = element(
      "nav",
      {},
      ...Object.entries(links).map(([id, text]) => element("a", { href: `#${id}` }, text)),
    );
    showPage(
      title,
      this.heading,
      this.notes,
      this.nav,
      this.missing,
      this.own,
      this.leaderboard.root,
      this.news,
      ...(served?.top ?? []),
      this.above,
      served?.matches.root ?? "",
      this.replays.root,
      this.below,
    );
    this.listen();
    this.showLinks();
  }

  /** Shows the links to those sections that this tournament has. */
  showLinks() {
    for (const link of this.nav.querySelectorAll("a"))
      link.hidden = document.getElementById(link.hash.slice(1)) === null;
  }

  listen() {
    this.comparison.addEventListener("change", drawCharts);
    darkScheme.addEventListener("change", drawCharts);
    history.scrollRestoration = "manual";
    addEventListener("popstate", () => this.followAddress());
    addEventListener("beforeunload", rememberPlace);
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      pushAddress(link.getAttribute("href") ?? "");
      this.followAddress();
    });
  }

  /** @param {Board} board @param {string} date */
  showBoard(board, date) {
    const standings = standingsOf(board);
    const ranked = rankedAmong(standings).length;
    this.heading.textContent = [
      counted(ranked, "bot"),
      counted(board.matches, "match", "matches"),
      date,
    ]
      .filter(Boolean)
      .join(", ");
    this.notes.replaceChildren(
      ...board.notes.map((note) => element("p", { class: "warning" }, note)),
    );
    // The boxes that are ticked must be those of the charts, which come with the statistics.
    if (this.bots.length === 0) this.comparison.suggest(standings);
    this.leaderboard.show(board);
    this.news.replaceChildren(...newsSection(board.news));
    this.showLinks();
    if (this.answer !== null) this.leaderboard.verdict.textContent = this.answer;
  }

  /** @param {string[]} lines An experiment's answer, and then its figures. */
  showConclusion([answer, ...figures]) {
    this.answer = answer ?? null;
    if (this.answer === null) return;
    this.leaderboard.verdict.textContent = this.answer;
    this.figures.replaceChildren(
      ...figures.map((line) => element("p", {}, line)),
      remark("The table below rates all stored matches. It is not this experiment's result."),
    );
  }

  /** Replaces the statistics. The bots' sections that are open stay open. @param {Tournament} tournament */
  showStatistics(tournament) {
    this.showConclusion(tournament.data.conclusion);
    if (tournament.ranked === 0) return;
    const isFirst = this.bots.length === 0;
    const open = this.bots.filter(({ root }) => root.open).map(({ label }) => label);
    const scroll = scrollY;
    this.comparison.suggest(tournament.standings);
    const { above, below, bots } = statisticsSections(tournament, this.comparison);
    this.above.replaceChildren(...above);
    this.below.replaceChildren(...below);
    this.bots = bots;
    for (const bot of bots) bot.setOpen(open.includes(bot.label));
    if (tournament.data.author !== null) this.showAuthor(tournament, tournament.data.author);
    this.showLinks();
    this.replays.offer(tournament);
    this.comparison.dispatchEvent(new Event("change"));
    if (isFirst && (history.state || location.hash)) this.followAddress();
    else if (!isFirst) scrollTo(0, scroll);
  }

  /** Puts the author's bot first, and into the charts. @param {Tournament} tournament @param {string} author */
  showAuthor(tournament, author) {
    this.own.replaceChildren(authorSection(tournament, author, this.bots));
    const own = tournament.standings.slice(0, this.bots.length).find(({ bot }) => bot === author);
    if (own && !this.comparison.slots.includes(own.label)) this.comparison.toggle(own.label);
  }

  /** A link made before an edit, or with --all, still finds the bot. @param {string} label */
  showBot(label) {
    const name = label.split("@")[0];
    const bot =
      this.bots.find((one) => one.label === label) ??
      this.bots.find((one) => one.label.split("@")[0] === name);
    this.missing.hidden = Boolean(bot);
    this.missing.textContent = `The statistics of this page have no bot called ${label}.`;
    bot?.setOpen(true);
    (bot?.root ?? this.missing).scrollIntoView();
    bot?.root.querySelector("summary")?.focus({ preventScroll: true });
  }

  async followAddress() {
    const keys = addressKeys();
    /** @type {ScrollState | null} */
    const place = history.state;
    this.replays.viewer?.play(false);
    this.missing.hidden = true;
    if (place) for (const bot of this.bots) bot.setOpen(place.open.includes(bot.label));
    if (addressNumber("match") !== null) {
      await this.replays.followAddress();
      this.replays.root.scrollIntoView();
      this.replays.viewer?.root.focus({ preventScroll: true });
    } else if (keys.has("bot")) {
      this.showBot(keys.get("bot") ?? "");
    } else if (keys.get("matches")) {
      this.served?.matches.showBot(keys.get("matches") ?? "");
    } else {
      (document.getElementById(location.hash.slice(1)) ?? document.body).scrollIntoView();
    }
    if (place) scrollTo(0, place.scroll);
  }
}
