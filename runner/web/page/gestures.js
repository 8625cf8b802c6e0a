// Turns the pointers on an element into drags and pinches.

/**
 * @param {HTMLElement} surface
 * @param {(pixels: number[]) => void} drag Is told how far a lone pointer has moved.
 * @param {() => (factor: number) => void} startPinch Gives what is told how far the fingers have spread since then.
 */
function watchGestures(surface, drag, startPinch) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {{ spread: number, tell: (factor: number) => void } | null} */
  let pinch = null;
  let hasPinched = false;
  const spread = () => {
    const [one, other] = pointers.values();
    return Math.max(1, Math.hypot(one[0] - other[0], one[1] - other[1]));
  };
  const countPointers = () => {
    pinch = pointers.size === 2 ? { spread: spread(), tell: startPinch() } : null;
    hasPinched = pointers.size > 1 || (hasPinched && pointers.size > 0);
  };
  surface.addEventListener("pointerdown", ({ pointerId, button: pressed, clientX, clientY }) => {
    if (pressed !== 0) return;
    surface.setPointerCapture(pointerId);
    pointers.set(pointerId, [clientX, clientY]);
    countPointers();
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    pointers.set(pointerId, [clientX, clientY]);
    // A pinch does not drag, even as its last finger lifts, so the followed snake stays in the middle.
    if (pinch) pinch.tell(spread() / pinch.spread);
    else if (!hasPinched) drag([clientX - last[0], clientY - last[1]]);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    surface.addEventListener(end, ({ pointerId }) => {
      pointers.delete(pointerId);
      countPointers();
    });
  }
  // One finger may scroll the page over an unzoomed board. With two, that would end the pinch.
  surface.addEventListener(
    "touchmove",
    (event) => {
      if (pinch && event.cancelable) event.preventDefault();
    },
    { passive: false },
  );
}
