// The page of one match.

function showReplay() {
  /** @type {Film} */
  const film = pageData();
  const viewer = new Viewer(film);
  showPage(filmTitle(film), element("section", {}, viewer.root));
  document.addEventListener("keydown", (event) => viewer.press(event));
}

showReplay();
