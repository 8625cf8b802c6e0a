// Building blocks. Text only ever enters the page as text nodes, whatever a bot is called.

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

function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** @param {string} title @param {Node[]} parts */
function showPage(title, ...parts) {
  document.title = `${title} · snakeladder`;
  document.getElementById("page")?.append(element("h1", {}, title), ...parts);
}

/** @type {Intl.NumberFormat[]} */
const numberFormats = [];

/** @param {number | null} value */
function figure(value, decimals = 0) {
  numberFormats[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return value === null ? "–" : numberFormats[decimals].format(value).replace(/^-(?=[0.]*$)/, "");
}

/** @param {number | null} share */
function percent(share, decimals = 1) {
  return share === null ? "–" : `${figure(100 * share, decimals)}%`;
}

/** @param {number} count @param {string} one */
function counted(count, one, many = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** @param {string} text */
function shortened(text, most = 22) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
