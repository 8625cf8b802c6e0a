// What only a served page has: how play is going, and who has moved.

const MOST_MOVERS = 8;
const WAITING = "The statistics are being worked out.";

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 100) return `${figure(seconds)} s`;
  return seconds < 6000 ? `${figure(seconds / 60)} min` : `${figure(seconds / 3600, 1)} h`;
}

/** @param {Row} status As /api/status gives it. @returns {(Node | string)[]} */
function statusParts(status) {
  const { playing, headline, done, seconds_left: left, goal, benched, problem } = status;
  const last = playing ? null : status.last_played;
  return [
    element(
      "p",
      {},
      element("span", { class: playing ? "lamp on" : "lamp" }),
      asSentence(headline.replaceAll("`", "")),
      left === null ? "" : ` · about ${duration(left)} left`,
      last === null ? "" : ` · last played at ${last} UTC`,
    ),
    done === null ? "" : element("progress", { value: String(done), "aria-label": "Progress" }),
    goal === null ? "" : element("p", { class: "goal" }, goal),
    benched.length === 0
      ? ""
      : warning(`Benched for forfeiting every match: ${benched.join(", ")}`),
    problem === null ? "" : warning(`Not up to date: ${problem}.`),
  ];
}

/** A server renews its statistics more rarely than its ranking, so they say how old they are. @param {Tournament} tournament */
function ageOf({ isServed, data: { board, date } }) {
  const text = `These statistics are of ${counted(board.matches, "match", "matches")}, ${date}.`;
  return isServed ? element("p", { class: "muted age" }, text) : "";
}

/** @param {Movers} movers @param {Row[]} standings */
function moverSection({ title, before }, standings) {
  const rows = rankedAmong(standings)
    .map((standing) => {
      const then = before[standing.number];
      return { standing, then, gain: then ? standing.elo - then[1] : Infinity };
    })
    .filter(({ then }) => then === null || then[3])
    .sort((a, b) => Math.abs(b.gain) - Math.abs(a.gain) || 0)
    .slice(0, MOST_MOVERS);
  /** @type {Column[]} */
  const columns = [
    { title: "Bot", kind: "text", cell: (row) => botLink(row.standing) },
    {
      title: "Rank",
      cell: ({ then, standing }) =>
        standing.rank === null ? "" : `${then?.[0] ?? "new"} → ${standing.rank}`,
    },
    {
      title: "Elo",
      cell: (row) => (row.then ? changeText(row.gain, row.then[2], true) : ""),
    },
  ];
  return element(
    "section",
    { class: "movers" },
    element("h2", {}, title),
    rows.length > 0 ? dataTable(columns, rows) : remark("Nobody, beyond what luck explains."),
  );
}
