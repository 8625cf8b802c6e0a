// The address says all that is shown. After its # come keys as in a query, such as
// #matches=NAME&outcome=loss. One key names the view, and the others hold its settings.

// Browsers refuse over 100 changes of the address in ten seconds. So after a burst, changes pause.
const ADDRESS_BURST = 25;
const ADDRESS_BURST_MS = 10000;
const ADDRESS_PAUSE_MS = 350;

/** A list repeats its key, and null leaves the key out. @typedef {Record<string, string | number | string[] | null>} AddressKeys */

/** The latest change, while it waits to be written. @type {string | null} */
let waitingAddress = null;
let addressTimer = 0;
let changesInBurst = 0;

/** A key with an empty value stands alone, as in #matches. @param {AddressKeys} keys */
function addressOf(keys) {
  const pairs = Object.entries(keys).flatMap(([key, values]) =>
    [values ?? []]
      .flat()
      .map((value) => (value === "" ? key : `${key}=${encodeURIComponent(value)}`)),
  );
  return `#${pairs.join("&")}`;
}

function addressKeys(address = waitingAddress ?? location.hash) {
  return new URLSearchParams(address.slice(1));
}

/** Gives a key's value, or an empty text. @param {string} key */
function addressText(key) {
  return addressKeys().get(key) ?? "";
}

/** Gives a key's value, or null unless that is a whole number. @param {string} key */
function addressNumber(key) {
  return /^\d+$/.test(addressText(key)) ? Number(addressText(key)) : null;
}

/** Gives the present address, or another, with some of its keys changed. @param {AddressKeys} changes */
function addressWith(changes, keys = addressKeys()) {
  const present = [...keys.keys()].map((key) => [key, keys.getAll(key)]);
  return addressOf({ ...Object.fromEntries(present), ...changes });
}

function writeWaitingAddress() {
  if (waitingAddress !== null) history.replaceState(history.state, "", waitingAddress);
  waitingAddress = null;
}

/** Records a setting of the present view. That makes no step for Back. @param {AddressKeys} changes */
function changeAddress(changes) {
  waitingAddress = addressWith(changes);
  if (changesInBurst < ADDRESS_BURST) {
    changesInBurst += 1;
    setTimeout(() => (changesInBurst -= 1), ADDRESS_BURST_MS);
    writeWaitingAddress();
  } else if (addressTimer === 0) {
    addressTimer = setTimeout(() => {
      addressTimer = 0;
      writeWaitingAddress();
    }, ADDRESS_PAUSE_MS);
  }
}

/** While it loads, a browser scrolls to the element that an address such as #matches names. @param {() => unknown} start */
function onceLoaded(start) {
  addEventListener("load", () => setTimeout(start));
}

// A change that still waits belongs to the address that the reader has just left.
addEventListener("popstate", () => (waitingAddress = null));
addEventListener("beforeunload", writeWaitingAddress);

/**
 * Makes a list whose choice is kept in the address.
 * @param {string} key @param {string} label @param {[value: string, text: string][]} options @param {() => void} changed
 */
function addressChoice(key, label, options, changed) {
  const made = choice(label, options, () => {
    changeAddress({ [key]: made.value });
    changed();
  });
  const chosen = options.findIndex(([value]) => value === addressText(key));
  made.selectedIndex = Math.max(0, chosen);
  return made;
}
