// The report's section of replays: a list of losses, and the viewer.

/** Gives a replay, or throws an error that says why it cannot. @typedef {(id: number) => Promise<Replay>} ReplaySource */

/** @param {Row} loss A row of the table `losses`. */
function describeLoss({ cause, killed_by: others }) {
  return describeDeath(cause, others);
}

/** Makes the link that opens a bot's match just before its end. @param {number} id @param {string | null} bot @param {number | null} seat Of the copy that is meant. */
function watchLink(id, bot, seat, text = "Watch") {
  return element("a", { href: addressOf({ match: id, of: bot, seat }), class: "watch" }, text);
}

/** Offers the telling losses that can be watched, by the losers' names. @param {Tournament} tournament */
function lossOptions(tournament) {
  return tournament
    .rows("losses")
    .filter((loss) => tournament.hasReplay(loss.match_id))
    .map((loss) => ({ loss, bot: tournament.standings[loss.bot] }))
    .sort(
      (a, b) => byName(displayName(a.bot), displayName(b.bot)) || a.loss.match_id - b.loss.match_id,
    )
    .map(({ loss, bot }) =>
      element(
        "option",
        { value: addressOf({ match: loss.match_id, of: bot.label, seat: loss.seat }) },
        `${displayName(bot)} lost match ${loss.match_id}: ${describeLoss(loss)} in tick ${loss.tick}`,
      ),
    );
}

class ReplaySection {
  /** @param {ReplaySource} source */
  constructor(source) {
    this.source = source;
    /** @type {Viewer | null} */
    this.viewer = null;
    // This counts the calls of load(), so that a slow answer cannot replace a later one.
    this.asked = 0;
    /** The version of each listed bot, by its label. @type {Map<string | null, string>} */
    this.versions = new Map();
    this.picker = choice("Loss to watch", [], () => {
      pushAddress(this.picker.value);
      this.followAddress();
    });
    this.prompt = element("option", { value: "", disabled: "" }, "Choose a loss");
    this.title = element("p", { class: "title", "aria-live": "polite" });
    this.root = section(
      "replays",
      "Replays",
      "",
      element("div", { class: "controls" }, this.picker, this.title),
    );
  }

  /** Lists the matches that can be watched. @param {Tournament} tournament */
  offer(tournament) {
    this.versions = new Map(tournament.standings.map((bot) => [bot.label, bot.version]));
    const { author } = tournament.data;
    const options = author === null ? lossOptions(tournament) : ownMatchOptions(tournament, author);
    const chosen = this.picker.value;
    this.picker.replaceChildren(...options);
    this.picker.hidden = options.length === 0;
    this.pick(options.findIndex(({ value }) => value === chosen));
    if (this.asked > 0 || addressNumber("match") !== null) return;
    const first =
      options[0]?.value ?? addressOf({ match: tournament.data.replays[0]?.match_id ?? null });
    if (first !== "#") this.load(new URLSearchParams(first.slice(1)));
    else if (author !== null) this.title.textContent = "This page has no match of your bot.";
    else if (!tournament.isServed)
      this.title.textContent = `These matches are too long to fit here. ${tournament.commandFor("MATCH_ID")} writes a page for one.`;
  }

  followAddress() {
    return this.load(addressKeys());
  }

  /** @param {URLSearchParams} keys */
  async load(keys) {
    this.asked += 1;
    const asked = this.asked;
    const id = Number(keys.get("match"));
    let replay = this.viewer?.replay;
    this.root.setAttribute("aria-busy", "true");
    try {
      replay = replay?.match_id === id ? replay : await this.source(id);
    } catch (why) {
      this.title.textContent = why instanceof Error ? why.message : "";
      if (this.viewer) this.viewer.root.hidden = true;
      return;
    } finally {
      if (asked === this.asked) this.root.removeAttribute("aria-busy");
    }
    if (asked !== this.asked) return;
    if (!this.viewer) {
      this.viewer = new Viewer(replay);
      this.root.append(this.viewer.root);
      keepAddressAt(this.viewer);
    }
    const { snakes } = replay;
    const named = this.seatCalled(snakes, keys);
    const seat = named >= 0 ? named : addressNumber("seat", keys);
    this.viewer.root.hidden = false;
    this.viewer.load(replay, addressNumber("tick", keys), seat);
    this.title.textContent = replayTitle(replay);
    this.pick(
      [...this.picker.options].findIndex((option) => {
        const offered = new URLSearchParams(option.value.slice(1));
        return Number(offered.get("match")) === id && this.seatCalled(snakes, offered) === seat;
      }),
    );
  }

  /**
   * Gives the seat that the key `of` means, or -1. Where two versions of a bot play, the name alone
   * means the listed one. The key `seat` chooses among copies.
   * @param {ReplaySnake[]} snakes @param {URLSearchParams} keys
   */
  seatCalled(snakes, keys) {
    const label = keys.get("of");
    const called = snakes.filter(
      ({ bot, version }) => label === bot || label === `${bot}@${version}`,
    );
    const listed = called.find(({ version }) => version === this.versions.get(label));
    const copy = called.find((snake) => snakes.indexOf(snake) === addressNumber("seat", keys));
    return snakes.indexOf(copy ?? listed ?? called[0]);
  }

  /** @param {number} at -1 for a match that is not among the losses. */
  pick(at) {
    if (at < 0) this.picker.append(this.prompt);
    else this.prompt.remove();
    this.picker.selectedIndex = at < 0 ? this.prompt.index : at;
  }
}
