// The page's building blocks. Text only ever enters the page as text nodes, whatever a bot is called.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} act @param {Record<string, string>} attributes */
function button(label, act, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", act);
  return made;
}

/** @param {string} text */
function remark(text) {
  return element("p", { class: "muted" }, text);
}

/** @param {string} text */
function warning(text) {
  return element("p", { class: "warning" }, text);
}

/** @param {string} text @param {AddressKeys} keys */
function link(text, keys) {
  return element("a", { href: addressOf(keys) }, text);
}

/** Leaves a part alone unless it changes, so that a selection or an open list in it stays. @param {HTMLElement} part @param {(Node | string)[]} children */
function replaceIfChanged(part, ...children) {
  const fresh = /** @type {HTMLElement} */ (part.cloneNode());
  fresh.append(...children);
  if (!fresh.isEqualNode(part)) keepingPlace(part, () => part.replaceChildren(...children));
}

/** @param {unknown} thrown */
function reasonFor(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** @param {string} text */
function asSentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** @param {string} title @param {(Node | string)[]} parts */
function showPage(title, ...parts) {
  document.title = `${title} · snakeladder`;
  document.getElementById("page")?.append(element("h1", {}, title), ...parts);
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @type {Intl.NumberFormat[]} */
const numberFormats = [];

/** @param {number | null} value */
function figure(value, decimals = 0) {
  numberFormats[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  // A negative number that rounds to zero loses its sign.
  return value === null ? "–" : numberFormats[decimals].format(value).replace(/^-(?=[0.]*$)/, "");
}

/**
 * Writes the one end that is known of a figure's interval, rounded outwards, such as "> 725".
 * @param {string} bound "lower" or "upper". @param {number} value @param {number} error
 */
function boundText(bound, value, error) {
  return bound === "lower"
    ? `> ${figure(Math.floor(value - error))}`
    : `< ${figure(Math.ceil(value + error))}`;
}

/**
 * Writes a figure with its error, or else its bound.
 * @param {string | null} bound @param {number} value @param {number} error
 */
function uncertainFigure(bound, value, error, decimals = 0) {
  return bound === null
    ? `${figure(value, decimals)} ± ${figure(error, decimals)}`
    : boundText(bound, value, error);
}

/** @param {number | null} share */
function percent(share, decimals = 1) {
  return share === null ? "–" : `${figure(100 * share, decimals)}%`;
}

/** @param {number} count @param {string} one */
function counted(count, one, many = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** Cuts a long name in the middle, since names often differ only at their end. @param {string} text */
function shortened(text, most = 26) {
  const letters = [...text];
  const start = Math.floor((most - 1) * 0.4);
  return letters.length > most
    ? `${letters.slice(0, start).join("")}…${letters.slice(start + 1 - most).join("")}`
    : text;
}

/** @param {string} id @param {string} title @param {string} explanation @param {(Node | string)[]} content */
function section(id, title, explanation, ...content) {
  return element(
    "section",
    { id },
    // The title takes the focus when its view is opened.
    element("h2", { tabindex: "-1" }, title),
    explanation && remark(explanation),
    ...content,
  );
}

/** @param {(Node | string)[]} parts */
function sideBySide(...parts) {
  return element("div", { class: "pair" }, ...parts);
}

/** @param {string} label @param {[value: string, text: string][]} options @param {() => void} changed */
function choice(label, options, changed) {
  const made = element(
    "select",
    { "aria-label": label },
    ...options.map(([value, text]) => element("option", { value }, text)),
  );
  made.addEventListener("change", changed);
  return made;
}

/** @param {string} a @param {string} b */
function byName(a, b) {
  return a.localeCompare(b, "en", { numeric: true });
}
