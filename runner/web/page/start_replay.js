// The page of one match.

function showReplay() {
  /** @type {Replay} */
  const replay = pageData();
  const viewer = new Viewer(replay);
  showPage(replayTitle(replay), element("section", { id: "replays" }, viewer.root));
  const followAddress = () => viewer.load(replay, addressNumber("tick"), addressNumber("seat"));
  addEventListener("popstate", followAddress);
  followAddress();
  keepAddressAt(viewer);
  return viewer;
}

var shownViewer = showReplay();
