// The page of one match.

function showReplay() {
  /** @type {Replay} */
  const replay = pageData();
  /** @param {number} id */
  const source = async (id) => {
    if (id === replay.match_id) return replay;
    throw new Error(`Match ${id} is not on this page, which has only match ${replay.match_id}.`);
  };
  const root = element("div", { id: "view" });
  /** @type {View | null} */
  let view = null;
  const followAddress = async () => {
    view?.close?.();
    view = await matchView(source, [], replay.match_id);
    root.replaceChildren(...view.parts);
    view.start?.();
  };
  document.body.dataset.view = "only-match";
  showPage(replayTitle(replay), root);
  addEventListener("popstate", followAddress);
  followAddress();
}

showReplay();
