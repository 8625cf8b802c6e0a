// Okabe and Ito's colours, which colour-blind readers tell apart. Nothing rests on colour alone.
const PALETTE = [
  "#1f83c4",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#b5a600",
  "#8a929c",
];

// Larger tables use these too. They are as far as possible from the palette and from each other, and
// all are light enough for black digits.
const MORE_COLOURS = [
  "#ff4fd8",
  "#7ddc1f",
  "#9a6bff",
  "#19e3d0",
  "#ff5c5c",
  "#f5e61b",
  "#a9713c",
  "#c7b8ff",
];

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {number} index */
function seriesColour(index) {
  return (
    PALETTE[index] ??
    MORE_COLOURS[index - PALETTE.length] ??
    `hsl(${(index * 137.5) % 360} 70% 55%)`
  );
}

/** Reads one of the variables in page.css. @param {string} name */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {number[][]} stops @param {number} share */
function blend(stops, share) {
  const at = clamp(share, 0, 1) * (stops.length - 1);
  const from = Math.min(Math.floor(at), stops.length - 2);
  return stops[from].map((value, channel) =>
    Math.round(value + (stops[from + 1][channel] - value) * (at - from)),
  );
}

/** A losing score is orange, and a winning one is blue. @param {number} score */
function scoreColour(score) {
  return blend(
    [
      [222, 119, 18],
      [238, 238, 234],
      [47, 134, 196],
    ],
    score,
  );
}

/** The colour gets lighter as the value rises, from purple to yellow. @param {number} share */
function heatColour(share) {
  return blend(
    [
      [58, 20, 88],
      [55, 92, 141],
      [36, 146, 139],
      [104, 200, 98],
      [248, 230, 48],
    ],
    share,
  );
}

/** @param {number[]} channels */
function rgb(channels) {
  return `rgb(${channels.join(" ")})`;
}
