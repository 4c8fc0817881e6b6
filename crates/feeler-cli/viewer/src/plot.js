// The plot of gap against frame: one line for each contact, under a heavy one for the distance.

import { TONES, idColour, lengthText } from "./data.js";
import { blankSheet, strokeLine } from "./dom.js";
import { clamp, roundStep } from "./math.js";
/** @import {Report} from "./data.js" */

/** The slider lines up with these; see the style sheet. */
const PLOT_MARGIN = { left: 72, right: 20, top: 8, bottom: 20 };

export class Plot {
  /** @param {HTMLCanvasElement} canvas @param {Report} report */
  constructor(canvas, report) {
    this.canvas = canvas;
    this.report = report;
    this.ends = [report.frames[0].number, report.frames[report.frames.length - 1].number];
    /** The frames and gaps of each contact. @type {Map<number, [number, number][]>} */
    this.series = new Map();
    const gaps = report.frames.map((frame) => frame.distance);
    report.frames.forEach(({ items }, frame) => {
      for (const [id, , gap] of items.filter(([id]) => id >= 0)) {
        if (!this.series.get(id)?.push([frame, gap])) this.series.set(id, [[frame, gap]]);
        gaps.push(gap);
      }
    });
    this.lowest = gaps.reduce((a, b) => Math.min(a, b));
    this.highest = gaps.reduce((a, b) => Math.max(a, b), report.limit ?? 0);
    this.lowestPositive = gaps.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), report.limit || this.highest || 1);
  }

  /** Whether the gaps span so much that the small ones would vanish on a linear scale. */
  get suitsLogarithm() {
    return this.lowest >= 0 && this.highest > 30 * this.lowestPositive;
  }

  get span() {
    return this.canvas.clientWidth - PLOT_MARGIN.left - PLOT_MARGIN.right;
  }

  /** The pixel of a frame's number. Along a motion the frames are not evenly spaced. @param {number} number */
  xOfNumber(number) {
    const [first, last] = this.ends;
    return PLOT_MARGIN.left + (this.span * (number - first)) / (last - first || 1);
  }

  /** @param {number} frame */
  x(frame) {
    return this.xOfNumber(this.report.frames[clamp(frame, 0, this.report.frames.length - 1)].number);
  }

  /** @param {number} x */
  frameAt(x) {
    return this.report.frames.reduce((best, _, k) => (Math.abs(this.x(k) - x) < Math.abs(this.x(best) - x) ? k : best), 0);
  }

  /** The gaps to rule lines at, and the height of a gap from 0 to 1. @param {boolean} logarithmic */
  axis(logarithmic) {
    if (logarithmic) {
      const high = Math.log10(Math.max(this.highest, this.lowestPositive)) + 0.1;
      const low = Math.max(Math.floor(Math.log10(this.lowestPositive)), Math.ceil(high) - 7);
      const ticks = Array.from({ length: Math.floor(high) - low + 1 }, (_, k) => 10 ** (low + k));
      return { ticks, level: (/** @type {number} */ gap) => (gap > 0 ? Math.max(0, Math.log10(gap) - low) / (high - low) : 0) };
    }
    const low = Math.min(0, this.lowest);
    const range = 1.05 * (this.highest - low) || 1;
    const step = roundStep(range / 2.5);
    const ticks = Array.from({ length: 8 }, (_, k) => (Math.ceil(low / step) + k) * step).filter((gap) => gap <= low + range);
    return { ticks, level: (/** @type {number} */ gap) => (gap - low) / range };
  }

  /** @param {boolean} logarithmic @param {number | undefined} selected The id of the contact to stress. */
  draw(logarithmic, selected) {
    const pen = blankSheet(this.canvas);
    const { frames, limit, unit, motion } = this.report;
    const { left, top } = PLOT_MARGIN;
    const [right, bottom] = [left + this.span, this.canvas.clientHeight - PLOT_MARGIN.bottom];
    const { ticks, level } = this.axis(logarithmic);
    const y = (/** @type {number} */ gap) => bottom - (bottom - top) * level(gap);
    pen.fillStyle = "#fbd9d5";
    frames.forEach(({ state }, k) => {
      const [from, to] = [k - 1, k + 1].map((other) => (this.x(other) + this.x(k)) / 2);
      if (state === "overlapping") pen.fillRect(from, top, Math.ceil(to - from) || 1, bottom - top);
    });
    pen.fillStyle = TONES.touch;
    pen.textAlign = "right";
    for (const gap of ticks) {
      strokeLine(pen, "#e4e7ec", 1, [left, y(gap)], [right, y(gap)]);
      pen.fillText(lengthText(gap, unit), left - 6, y(gap));
    }
    pen.textAlign = "center";
    const [low, high] = [Math.min(...this.ends), Math.max(...this.ends)];
    const step = Math.max(motion ? 0 : 1, roundStep(((high - low || 1) * 140) / Math.max(this.span, 140)));
    for (let k = Math.ceil(low / step); k * step <= high; k++) {
      pen.fillText(lengthText(k * step, "", 6) + (motion === "turn" ? "\u00b0" : ""), this.xOfNumber(k * step), bottom + 11);
    }
    if (limit !== null) {
      pen.setLineDash([5, 4]);
      strokeLine(pen, TONES.warn, 1.5, [left, y(limit)], [right, y(limit)]);
      pen.setLineDash([]);
    }
    /** @type {(points: [number, number][], colour: string, width: number) => void} */
    const curve = (points, colour, width) => {
      // A contact that lives for one frame still shows, as a dash.
      const ends = points.length > 1 ? [] : [-1, 1].map((side) => [this.x(points[0][0]) + side, y(points[0][1])]);
      strokeLine(pen, colour, width, ...ends, ...points.map(([frame, gap]) => [this.x(frame), y(gap)]));
    };
    curve(frames.map((frame, k) => [k, frame.distance]), this.series.size > 0 ? "#1d293940" : TONES.plain, this.series.size > 0 ? 5 : 2);
    for (const [id, points] of this.series) curve(points, idColour(id), id === selected ? 2.5 : 1.2);
  }
}
