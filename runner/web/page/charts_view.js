// The view of the charts, and the choice of the bots in them. The address lists those bots in the
// order of their colours, as in chart=NAME&chart=OTHER.

/** These are the best bots, and then the edited ones that have played least. @param {Tournament} tournament @returns {string[]} */
function suggestedBots({ standings, data }) {
  const ranked = rankedAmong(standings);
  const own = ranked.slice(5).filter(({ bot }) => bot === data.author);
  const edited = ranked
    .slice(5)
    .filter((row) => row.age !== null && !own.includes(row))
    .sort((a, b) => a.matches - b.matches);
  const chosen =
    ranked.length > PALETTE.length ? [...ranked.slice(0, 5), ...own, ...edited] : ranked;
  return chosen.map(({ label }) => label);
}

/** Gives the label of each colour's bot. A free colour has an empty one. @param {Tournament} tournament */
function chartSlots(tournament) {
  const given = addressKeys().getAll("chart");
  const labels = given.length > 0 ? given : suggestedBots(tournament);
  const ranked = new Set(rankedAmong(tournament.standings).map(({ label }) => label));
  return PALETTE.map((_, slot) => (ranked.has(labels[slot]) ? labels[slot] : ""));
}

/** Gives the bots in the charts by rank, each with its colour's number. @param {Tournament} tournament */
function chartedBots(tournament) {
  const slots = chartSlots(tournament);
  return rankedAmong(tournament.standings)
    .map(({ label }, bot) => ({ bot, slot: slots.indexOf(label) }))
    .filter(({ slot }) => slot >= 0);
}

/** Lets the reader add bots to the charts, and take them out. Each keeps its colour meanwhile. @param {Tournament} tournament */
function chartChooser(tournament) {
  const root = element("div", { class: "controls charted" });
  /** @param {number} slot @param {string} label */
  const give = (slot, label) => {
    const slots = chartSlots(tournament);
    slots[slot] = label;
    while (slots.length > 1 && slots[slots.length - 1] === "") slots.pop();
    changeAddress({ chart: slots });
    fill();
    root.querySelector("select")?.focus({ preventScroll: true });
    drawCharts();
  };
  /** @param {{ bot: number, slot: number }} charted */
  const remover = ({ bot, slot }) => {
    const name = tournament.names[bot];
    const made = button(`${name} ×`, () => give(slot, ""), { "aria-label": `Remove ${name}` });
    made.style.borderLeftColor = seriesColour(slot);
    return made;
  };
  const fill = () => {
    const slots = chartSlots(tournament);
    // If every colour is taken, the bot with the last one gives way.
    const free = slots.includes("") ? slots.indexOf("") : slots.length - 1;
    /** @type {[string, string][]} */
    const others = rankedAmong(tournament.standings)
      .filter(({ label }) => !slots.includes(label))
      .map((row) => [row.label, displayName(row)]);
    others.sort((a, b) => byName(a[1], b[1]));
    const adder = choice("Bot to add", [["", "Another bot"], ...others], () => {});
    const add = button("Add", () => adder.value && give(free, adder.value));
    root.replaceChildren(
      ...chartedBots(tournament).map(remover),
      ...(others.length > 0 ? [adder, add] : []),
    );
  };
  fill();
  return root;
}

/** @param {Tournament} tournament @returns {View} */
function chartsView(tournament) {
  const survival = "The chance of being alive, had the match gone on.";
  const kinds =
    "Trapped: no move would have lived. Contested: a rival took a free cell. Blunder: the cell was not free.";
  const parts = [
    section("charted", "Bots in the charts", "", chartChooser(tournament)),
    sideBySide(
      section("history", "Ratings over time", "", historyChart(tournament)),
      section(
        "survival",
        "Survival",
        survival,
        survivalChart(tournament),
        noteOn(tournament, "survival"),
      ),
    ),
    sideBySide(
      section(
        "deaths",
        "Causes of death",
        "",
        deathChart(tournament, "cause"),
        noteOn(tournament, "deaths"),
      ),
      section("kinds", "Kinds of death", kinds, deathChart(tournament, "kind")),
    ),
  ];
  return { title: "Charts", parts };
}
