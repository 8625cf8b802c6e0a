// What has happened to the bots: who joined, changed, broke or left.

/** @type {Record<string, string>} */
const EVENT_WORDS = {
  joined: "joined",
  new_version: "has a new version",
  build_failed: "sent a version that cannot play",
  benched: "was benched",
  back: "is back",
  renamed: "was renamed",
  disqualified: "was disqualified",
  left: "left",
};

/** Gives no section if nothing has happened. @param {Board["news"]} news @returns {Node[]} */
function newsSection({ note, events }) {
  if (events.length === 0) return [];
  /** @param {Row} row */
  const words = ({ event, detail }) =>
    element("span", {}, EVENT_WORDS[event], detail === null ? "" : element("small", {}, detail));
  const columns = [
    textColumn("Time (UTC)", (row) => row.time.slice(0, 16)),
    textColumn("Bot", (row) => row.bot),
    { title: "Event", kind: "text name", cell: words },
  ];
  return [section("news", "News", note, dataTable(columns, events))];
}
