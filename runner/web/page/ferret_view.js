// The ferret's figures: its visits to bots, which score, and its steps, which are all its moves.

/** @param {Tournament} tournament */
function ferretTable(tournament) {
  const rate = "ferret_visits_per_tick";
  const rows = [...tournament.rows("habits")].sort((a, b) => b[rate] - a[rate]);
  /** @param {number} value */
  const perHundred = (value) => figure(100 * value, 1);
  /** @type {Column[]} */
  const columns = [
    textColumn("Bot", (row) => tournament.names[row.bot]),
    { title: "Visits in 100 ticks", cell: (row) => perHundred(row[rate]) },
    { title: "95% interval", kind: "muted wraps", cell: (row) => rangeOf(row, rate, perHundred) },
    {
      title: "All visits",
      kind: "muted wide-only",
      cell: (row) => figure(tournament.standings[row.bot].ferret_visits),
    },
  ];
  return dataTable(columns, rows);
}

/** @param {Scenario} scenario */
function ferretMap({ width, height, visits: steps }) {
  // The ferret starts in one corner every time, so only a logarithmic scale shows the rest.
  const most = steps.reduce((a, b) => Math.max(a, b), 0);
  const least = steps.reduce((a, b) => Math.min(a, b), most);
  const span = Math.log1p(most) - Math.log1p(least) || 1;
  const { root, readout } = pixelMap(
    { width, height, tallest: 290, label: "Ferret steps by cell" },
    (x, y) => heatColour((Math.log1p(steps[y * width + x]) - Math.log1p(least)) / span),
    (x, y) => `(${x}, ${y}): ${counted(steps[y * width + x], "step")}`,
  );
  return [root, colourScale(counted(least, "step"), counted(most, "step"), heatColour), readout];
}

/** @param {Tournament} tournament @returns {View} */
function ferretView(tournament) {
  const scenarios = tournament.data.scenarios.filter(({ visits }) => visits.length > 0);
  const left = tournament.data.scenarios.length - scenarios.length;
  const map = element("div");
  const draw = () => map.replaceChildren(...ferretMap(scenarios[picker.selectedIndex]));
  const picker = addressChoice(
    "scenario",
    "Scenario",
    scenarios.map(({ name }) => [name, name]),
    draw,
  );
  draw();
  const both = sideBySide(
    section(
      "ferret-bots",
      "Ferret visits by bot",
      "A visit scores for the living owner of a cell that becomes the ferret's focus. The order is by visits in 100 ticks alive, since a total grows with a bot's matches and their length.",
      ferretTable(tournament),
    ),
    section(
      "ferret-cells",
      "Ferret steps by cell",
      "Every step in all matches, whether it scored a visit or not, on a logarithmic scale.",
      scenarios.length > 1 ? picker : "",
      map,
      left > 0
        ? remark(`The page has no room for ${counted(left, "more map")}; --scenario chooses one.`)
        : "",
    ),
  );
  return { title: "Ferret", parts: [both] };
}
