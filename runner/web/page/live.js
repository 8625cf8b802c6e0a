// What only a served page has: how play is going, and who has moved.

/** Throws the server's own reason for a refusal. @param {string} route */
async function fetchJson(route) {
  const response = await fetch(route, { signal: AbortSignal.timeout(30000) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 100) return `${figure(seconds)} s`;
  return seconds < 6000 ? `${figure(seconds / 60)} min` : `${figure(seconds / 3600, 1)} h`;
}

/** @param {Row} status As /api/status gives it. @returns {(Node | string)[]} */
function statusParts({
  playing,
  command,
  rate,
  done,
  seconds_left: left,
  goal,
  benched,
  resting,
  last_played: last,
  problem,
}) {
  const facts = [];
  if (!playing)
    facts.push(last === null ? "Not being played" : `Not being played; last at ${last} UTC`);
  else if (rate === null) facts.push("A runner is getting ready");
  else if (resting) facts.push("The ladder has met its goal, and waits for a change");
  else facts.push(`Being played by ${command}`, `${figure(rate, rate < 100 ? 1 : 0)} matches/s`);
  if (left !== null) facts.push(`about ${duration(left)} left`);
  return [
    element("p", {}, element("span", { class: playing ? "lamp on" : "lamp" }), facts.join(" · ")),
    done === null ? "" : element("progress", { value: String(done), "aria-label": "Progress" }),
    goal === null ? "" : element("p", { class: "goal" }, goal),
    benched.length === 0
      ? ""
      : element(
          "p",
          { class: "warning" },
          `Benched for forfeiting every match: ${benched.join(", ")}`,
        ),
    problem === null ? "" : element("p", { class: "warning" }, `Not up to date: ${problem}.`),
  ];
}

/** @param {string} period @param {Row[]} standings @param {([rank: number, elo: number, error: number, moved: boolean] | null)[] | null} before */
function moversIn(period, standings, before) {
  const id = `movers-${period}`;
  const title = `Moved in the last ${period}`;
  if (before === null)
    return section(
      id,
      title,
      `Nothing had been played ${period === "hour" ? "an" : "a"} ${period} ago.`,
    );
  const rows = rankedAmong(standings)
    .map((row) => ({
      standing: row,
      then: before[row.number],
      gain: row.elo - (before[row.number]?.[1] ?? NaN),
    }))
    .filter(({ then }) => then === null || then[3])
    .sort(
      (a, b) =>
        Number(a.then !== null) - Number(b.then !== null) ||
        Math.abs(b.gain) - Math.abs(a.gain) ||
        0,
    )
    .slice(0, 8);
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
  return rows.length > 0
    ? section(id, title, "", dataTable(columns, rows))
    : section(id, title, "Nobody, beyond what luck explains.");
}
