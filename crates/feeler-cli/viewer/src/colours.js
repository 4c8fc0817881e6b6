// The colours of a scan's points: blue within the part, green on it, and red outside it.

import { lengthText } from "./data.js";
import { element } from "./dom.js";
import { clamp } from "./math.js";
/** @import {Report} from "./data.js" */

/** At even steps from the least deviation of the scale to the greatest. */
const SCALE_COLOURS = [[30, 50, 190], [40, 175, 235], [70, 190, 90], [250, 205, 40], [205, 30, 30]];

/**
 * The deviation at either end of the scale: the tolerance, or else what all but a few stray points stay within.
 * @type {(report: Report, values: Float32Array) => number}
 */
export function scaleEnd(report, values) {
  const sizes = values.map(Math.abs).sort();
  return report.limit || sizes[Math.floor(0.99 * sizes.length)] || sizes[sizes.length - 1] || 1;
}

/** Red, green and blue from 0 to 1. @type {(share: number) => number[]} */
export function scaleColour(share) {
  const place = ((clamp(share, -1, 1) + 1) / 2) * (SCALE_COLOURS.length - 1);
  const step = Math.min(Math.floor(place), SCALE_COLOURS.length - 2);
  return SCALE_COLOURS[step].map((from, k) => (from + (SCALE_COLOURS[step + 1][k] - from) * (place - step)) / 255);
}

/** @type {(end: number, unit: string) => HTMLElement} */
export function scaleLegend(end, unit) {
  const [bar, size] = [element("div", "bar"), lengthText(end, unit, 3)];
  bar.style.background = `linear-gradient(to right, ${SCALE_COLOURS.map((colour) => `rgb(${colour})`)})`;
  const labels = [`\u2264 \u2212${size}, inside`, "0", `outside, \u2265 ${size}`].map((label) => element("span", "", label));
  return element("div", "legend", bar, ...labels);
}
