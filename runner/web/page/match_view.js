// The view of one match: #match=ID, with tick, seat, zoom, x and y, or with of=NAME.

/** The page has one viewer, since that listens to all keys. @type {Viewer | null} */
var shownViewer = null;

/** Says whether NAME or NAME@VERSION means the bot in a seat. @param {Row} seat @param {string} word */
function isCalled({ bot, version }, word) {
  return word === bot || (word.startsWith(`${bot}@`) && `${bot}@${version}`.startsWith(word));
}

/**
 * Gives the seat that the key `of` means, or -1. Where two versions of a bot play, the name alone
 * means the ranked one. The key `seat` chooses among copies.
 * @param {ReplaySnake[]} snakes @param {Row[]} standings
 */
function seatCalled(snakes, standings) {
  const word = addressText("of");
  const called = snakes.filter((snake) => isCalled(snake, word));
  const rankedVersion = standings.find(({ label }) => label === word)?.version;
  const ranked = called.find(({ version }) => version === rankedVersion);
  const copy = called.find((snake) => snakes.indexOf(snake) === addressNumber("seat"));
  return snakes.indexOf(copy ?? ranked ?? called[0]);
}

/** The viewer gives a version only where two of them meet. @param {Replay} replay @param {Row[]} standings */
function remarkOnVersions({ snakes }, standings) {
  const old = snakes
    .filter(({ bot, version }) => {
      const present = standings.find((row) => row.bot === bot && row.age !== "old");
      return present !== undefined && present.version !== version;
    })
    .map(({ bot, version }) => `${bot}@${version}`);
  return old.length > 0 ? `Replaced by a newer version: ${[...new Set(old)].join(", ")}` : "";
}

/** @param {Replay} replay @param {Row[]} standings @returns {View} */
function replayView(replay, standings) {
  shownViewer ??= new Viewer(replay);
  const viewer = shownViewer;
  const named = seatCalled(replay.snakes, standings);
  const isAbsent = addressText("of") !== "" && named < 0;
  const record = () =>
    changeAddress({
      match: replay.match_id,
      of: null,
      tick: viewer.tick,
      seat: viewer.followed,
      zoom: viewer.zoom === 1 ? null : viewer.zoom,
      x: viewer.centre?.[0].toFixed(1) ?? null,
      y: viewer.centre?.[1].toFixed(1) ?? null,
    });
  const title = replayTitle(replay);
  const absence = isAbsent ? warning(`${addressText("of")} did not play in this match.`) : "";
  return {
    title,
    parts: [section("replays", title, remarkOnVersions(replay, standings), absence, viewer.root)],
    isLasting: true,
    focus: viewer.root,
    start: () => {
      const seat = named >= 0 ? named : addressNumber("seat");
      viewer.load(replay, addressNumber("tick"), seat, Number(addressText("zoom")) || 1);
      const centre = ["x", "y"].map((key) => parseFloat(addressText(key)));
      if (centre.every(Number.isFinite)) viewer.lookAt(centre);
      // On a phone, the page's titles give way to the board and its controls.
      if (viewer.playButton.getBoundingClientRect().bottom > innerHeight)
        viewer.root.scrollIntoView();
      viewer.addEventListener("move", record);
    },
    close: () => {
      viewer.removeEventListener("move", record);
      viewer.play(false);
    },
  };
}

/**
 * @param {Known["replay"]} source @param {Row[]} standings
 * @param {number | null} only The page's one match, if it has no others.
 * @returns {Promise<View>}
 */
async function matchView(source, standings, only = null) {
  const id = addressKeys().has("match") ? addressNumber("match") : only;
  try {
    if (id === null) throw new Error(`"${addressText("match")}" is not the number of a match.`);
    return replayView(await source(id), standings);
  } catch (why) {
    const onward =
      only === null
        ? link("All matches", { matches: "" })
        : link(`Watch match ${only}`, { match: only });
    const title = "The match cannot be shown";
    return { title, parts: [section("replays", title, "", warning(reasonFor(why)), onward)] };
  }
}
