// The page of a tournament, from a file or from a server. It shows the view that the address names.

/** @type {Record<string, ViewKind>} */
const VIEWS = {
  result: { name: "Result", open: resultView, isOffered: isExperiment },
  leaderboard: { name: "Leaderboard", open: leaderboardView },
  bot: { open: botView },
  matches: { name: "Matches", open: matchesView },
  match: { open: (known) => matchView(known.replay, standingsOf(known.board)) },
  history: { name: "Charts", open: ofStatistics(chartsView) },
  "head-to-head": { name: "Head to head", open: ofStatistics(headToHeadView) },
  study: { name: "Study", open: ofStatistics(studyView), isOffered: isStudy },
  ferret: { name: "Ferret", open: ofStatistics(ferretView) },
  rules: { name: "Rules", open: ofStatistics(rulesView) },
};
// The matches are the list of replays, and the leaderboard is the list of bots.
const OTHER_NAMES = new Map([
  ["#replays", "#matches"],
  ["#bots", "#leaderboard"],
]);

/** Makes a view wait for the statistics. @param {(tournament: Tournament) => View} open @returns {ViewKind["open"]} */
function ofStatistics(open) {
  return ({ tournament }) => {
    if (tournament === null || tournament.ranked === 0)
      return { title: "Statistics", parts: [section("waiting", "Statistics", WAITING)] };
    const view = open(tournament);
    return { ...view, parts: [ageOf(tournament), ...view.parts] };
  };
}

/** Each kind of page opens with the answer to its own question. @param {Known} known */
function openingAddress(known) {
  const author = known.tournament?.data.author ?? null;
  if (author !== null) return addressOf({ bot: author });
  return isExperiment(known) ? "#result" : "#leaderboard";
}

/** The bots in the charts stay chosen while the reader looks at other views. @param {string} address */
function withChartedBots(address) {
  return addressWith({ chart: addressKeys().getAll("chart") }, addressKeys(address));
}

/** A link may be older than a rename. A name that another bot has taken since means that bot. @param {Board} board */
function usePresentNames(board) {
  const taken = new Set(standingsOf(board).map(({ bot }) => bot));
  /** @param {string} word */
  const present = (word) => {
    const rename = board.renames.find(
      ([former]) => !taken.has(former) && (word === former || word.startsWith(`${former}@`)),
    );
    return rename && !taken.has(word) ? rename[1] + word.slice(rename[0].length) : word;
  };
  for (const key of ["bot", "of", "matches", "opponent", "head-to-head", "chart"]) {
    const words = addressKeys().getAll(key);
    if (words.some((word) => present(word) !== word)) changeAddress({ [key]: words.map(present) });
  }
}

/** @param {Known} known */
function describeSize({ board, tournament }) {
  const stored = counted(board.matches, "match", "matches");
  const used = tournament?.data.answer?.matches ?? board.matches;
  const isCurrent = tournament?.data.board.matches === board.matches;
  return [
    counted(rankedAmong(standingsOf(board)).length, "bot"),
    isCurrent && used !== board.matches
      ? `${counted(used, "match", "matches")} counted of ${figure(board.matches)} played`
      : stored,
    ...(isCurrent ? [tournament.data.date] : []),
  ].join(", ");
}

class TournamentPage {
  /** @param {string} title @param {HTMLElement | ""} status */
  constructor(title, status) {
    this.title = title;
    /** @type {Known | null} */
    this.known = null;
    /** @type {View | null} */
    this.view = null;
    /** The statistics that the view was made from. @type {Tournament | null} */
    this.drawnFrom = null;
    // This counts the views asked for, so that a slow one cannot replace a later one.
    this.asked = 0;
    this.size = remark("");
    this.nav = element("nav", { "aria-label": "Views" });
    this.root = element("div", { id: "view", "aria-busy": "true" });
    this.isInUse = watchUse(this.root);
    showPage(title, this.size, status, this.nav, this.root);
    this.listen();
  }

  listen() {
    history.scrollRestoration = "manual";
    darkScheme.addEventListener("change", drawCharts);
    addEventListener("popstate", () => this.followAddress());
    addEventListener("beforeunload", () => this.rememberPlace());
    addEventListener("scrollend", () => this.rememberPlace());
    document.addEventListener("click", (event) => {
      const clicked = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
      if (!clicked || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const address = withChartedBots(clicked.getAttribute("href") ?? "");
      this.rememberPlace();
      if (address === location.hash) history.replaceState(null, "");
      else history.pushState(null, "", address);
      this.followAddress();
    });
  }

  rememberPlace() {
    writeWaitingAddress();
    // While a view is on its way, the page still shows the one before.
    if (!this.root.hasAttribute("aria-busy")) history.replaceState(placeIn(this.root), "");
  }

  /** Takes the first figures, or newer ones. @param {Known} known */
  learn(known) {
    const isFirst = this.known === null;
    this.known = known;
    this.size.textContent = describeSize(known);
    // Another database may be served on the same port.
    this.title = known.tournament?.data.title ?? this.title;
    replaceIfChanged(document.getElementsByTagName("h1")[0], this.title);
    if (isFirst) return this.followAddress();
    if (this.view === null) return undefined;
    this.showLinks(known);
    const isStale = known.tournament !== this.drawnFrom && !this.view.isLasting;
    const isWaiting = this.drawnFrom === null;
    return isStale && (isWaiting || !this.isInUse())
      ? this.renew(known)
      : this.view.update?.(known);
  }

  /** Gives the key of the view that the address names. An address without one is given one. @param {Known} known */
  viewKey(known) {
    const named = () => [...addressKeys().keys()].find((key) => Object.hasOwn(VIEWS, key));
    if (!named()) {
      const address = OTHER_NAMES.get(location.hash) ?? openingAddress(known);
      history.replaceState(history.state, "", withChartedBots(address));
    }
    return named() ?? "";
  }

  /** @param {Known} known */
  showLinks(known) {
    const author = known.tournament?.data.author ?? null;
    const key = this.viewKey(known);
    /** @param {string} name @param {string} address @param {boolean} isShown */
    const tab = (name, address, isShown) =>
      element("a", { href: address, ...(isShown ? { "aria-current": "page" } : {}) }, name);
    const links = Object.entries(VIEWS).flatMap(([one, { name, isOffered }]) =>
      name && (isOffered?.(known) ?? true) ? [tab(name, `#${one}`, one === key)] : [],
    );
    if (author !== null)
      links.unshift(tab("Your bot", addressOf({ bot: author }), addressText("bot") === author));
    replaceIfChanged(this.nav, ...links);
  }

  /** Makes the view that the address names. Gives null if another was asked for meanwhile. @param {Known} known */
  async openView(known) {
    this.asked += 1;
    const asked = this.asked;
    this.view?.close?.();
    this.view = null;
    this.root.setAttribute("aria-busy", "true");
    usePresentNames(known.board);
    this.showLinks(known);
    const view = await VIEWS[this.viewKey(known)].open(known);
    return asked === this.asked ? view : null;
  }

  /** @param {View} view @param {Known} known */
  draw(view, known) {
    this.view = view;
    this.drawnFrom = known.tournament;
    document.title = `${view.title} · ${this.title} · snakeladder`;
    document.body.dataset.view = this.viewKey(known);
    this.root.replaceChildren(...view.parts);
    this.root.removeAttribute("aria-busy");
    view.start?.();
    drawCharts();
  }

  /** Draws the same view again, from newer statistics. @param {Known} known */
  async renew(known) {
    const view = await this.openView(known);
    if (view) keepingPlace(this.root, () => this.draw(view, known));
  }

  async followAddress() {
    const { known } = this;
    const isFirst = this.asked === 0;
    const view = known && (await this.openView(known));
    if (!known || !view) return;
    /** @type {Place | null} */
    const place = history.state;
    scrollTo(0, 0);
    this.draw(view, known);
    if (place) scrollTo(0, place.scroll);
    if (focusAgain(this.root, place?.focus ?? null)) return;
    // On a page that has just been opened, Tab should start from the top.
    const start = view.focus ?? (isFirst ? null : this.root.querySelector("h2"));
    start?.focus({ preventScroll: true });
  }
}
