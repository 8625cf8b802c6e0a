// The reader's place in a view: how far it is scrolled, what has the focus, and whether it is in
// use. A link need not hold these, but Back, a reload and new figures must not lose them.

// New figures wait this long after the reader's last touch, key or move of the mouse.
const HOLD_MS = 4000;

/** @typedef {{ scroll: number, focus: string | null }} Place */

/** Gives a text by which a link or field is found again after it has been replaced. @param {Element} field */
function identityOf(field) {
  return field.getAttribute("aria-label") ?? field.getAttribute("href") ?? field.textContent;
}

/** @param {HTMLElement} part @returns {Place} */
function placeIn(part) {
  const field = document.activeElement;
  return { scroll: scrollY, focus: field && part.contains(field) ? identityOf(field) : null };
}

/** Says whether the part still has that link or field. @param {HTMLElement} part @param {string | null} identity */
function focusAgain(part, identity) {
  const field = [...part.querySelectorAll("a, button, input, select, [tabindex]")].find(
    (one) => identityOf(one) === identity,
  );
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
  return field !== undefined;
}

/** Makes a change that replaces links and fields, and keeps the reader's place. @param {HTMLElement} part @param {() => void} change */
function keepingPlace(part, change) {
  const { scroll, focus } = placeIn(part);
  change();
  if (focus !== null && !part.contains(document.activeElement)) focusAgain(part, focus);
  if (scrollY !== scroll) scrollTo(scrollX, scroll);
}

/**
 * Gives a function that says whether the reader is using a part. It goes by time, since after a tap
 * the focus and the hover stay for ever.
 * @param {HTMLElement} part
 */
function watchUse(part) {
  let last = -Infinity;
  for (const type of ["pointermove", "pointerdown", "keydown", "focusin"])
    part.addEventListener(type, () => (last = performance.now()));
  return () => performance.now() - last < HOLD_MS;
}
