// The address says what is shown: #bot=NAME, or #match=ID&tick=T&seat=S. The history's state keeps
// what a link need not: how far the page was scrolled, and which bots were open.

/** @typedef {{ scroll: number, open: string[] }} ScrollState */

/** @param {Record<string, string | number | null>} keys */
function addressOf(keys) {
  const given = Object.entries(keys).filter(([, value]) => value !== null);
  return `#${given.map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&")}`;
}

function addressKeys() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Gives a key's value, or null unless that is a whole number. @param {string} key */
function addressNumber(key, keys = addressKeys()) {
  const text = keys.get(key) ?? "";
  return /^\d+$/.test(text) ? Number(text) : null;
}

function rememberPlace() {
  const open = [...document.querySelectorAll("details[data-bot][open]")].map((bot) =>
    bot.getAttribute("data-bot"),
  );
  history.replaceState({ scroll: scrollY, open }, "");
}

/** Changes the address, and nothing else. Back then leads to the place as it is now. @param {string} address */
function pushAddress(address) {
  rememberPlace();
  history.pushState(null, "", address);
}

/** @param {Viewer} viewer */
function addressOfViewer({ replay, tick, followed }) {
  return addressOf({ match: replay.match_id, tick, seat: followed });
}

/** Makes the address follow the viewer. Browsers refuse more than a few changes a second. @param {Viewer} viewer */
function keepAddressAt(viewer) {
  let timer = 0;
  let last = 0;
  const write = () => {
    last = Date.now();
    if (addressNumber("match") === viewer.replay.match_id)
      history.replaceState(null, "", addressOfViewer(viewer));
  };
  viewer.addEventListener("move", () => {
    if (addressNumber("match") !== viewer.replay.match_id) pushAddress(addressOfViewer(viewer));
    clearTimeout(timer);
    if (Date.now() - last > 350) write();
    else timer = setTimeout(write, 350);
  });
}
