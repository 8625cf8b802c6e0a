// The page of one match.

function showReplay() {
  /** @type {Replay} */
  const replay = pageData();
  const viewer = new Viewer(replay);
  showPage(replayTitle(replay), element("section", {}, viewer.root));
  document.addEventListener("keydown", (event) => viewer.press(event));
}

showReplay();
