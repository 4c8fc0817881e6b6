// The report as the command writes it into the page, and the words and colours that stand for its numbers.

/** @import {Vec, PoseNumbers} from "./math.js" */

/**
 * @typedef {object} MeshData
 * @property {Vec} origin Positions are relative to it, so that single precision is enough.
 * @property {string} positions Base 64 of three floats a vertex.
 * @property {string} triangles Base 64 of three indices a triangle: of 16 bits, or beyond 65,536 vertices of 32.
 * @property {string} faces Base 64 of a face and a count for each run of triangles, or empty.
 * @property {string} values Base 64 of a float for each point of a scan, or empty. Without triangles, the points are drawn.
 * @property {boolean} closed
 * @property {number} deflection How far the triangles may lie from the exact surface.
 */
/** @typedef {{mesh: number, name: string, pose: PoseNumbers, side: "a" | "b" | "moving" | ""}} PartData Sides b and moving follow the frames. */
/** @typedef {[number, string, number, Vec, Vec, Vec | null, number, number, string, string]} ItemData An Item's values. */
/** @typedef {{number: number, pose: PoseNumbers, distance: number, state: string, items: ItemData[]}} FrameData */
/** @typedef {"bad" | "warn" | "touch" | "good" | "plain"} Tone */

/**
 * A pair of a clearance check, at its worst.
 * @typedef {object} Finding
 * @property {ItemData} item
 * @property {number} frame
 * @property {Tone} tone
 * @property {"fails" | "new" | "worse" | "accepted" | "passes" | "not proved"} status
 * @property {number} copies How many findings it stands for, or 0 if an earlier one stands for it.
 * @property {number | null} thickness
 * @property {[string, string][]} facts Names and values, for the card.
 */

/**
 * @typedef {object} Report
 * @property {"pair" | "sweep" | "clearance" | "simplify" | "deviation"} kind
 * @property {string} title
 * @property {string} unit
 * @property {number | null} limit The smallest gap that passes.
 * @property {[string, Tone][]} summary
 * @property {string[]} notes
 * @property {number} start The frame to show first.
 * @property {MeshData[]} meshes
 * @property {PartData[]} parts
 * @property {FrameData[]} frames
 * @property {"turn" | "slide" | "path" | null} motion Of a clearance check. The number of a frame is then its position.
 * @property {Finding[]} findings
 * @property {[string, string, string][]} resolved What each accepted pair was that fails no more, and its two paths.
 */

/**
 * A contact, or a pair of parts.
 * @typedef {object} Item
 * @property {number} id It lasts from frame to frame. The nearest pair of points, where it is no contact, has -1.
 * @property {string} kind The state of a pair, or the kind of a contact.
 * @property {number} gap
 * @property {Vec} a
 * @property {Vec} b
 * @property {Vec | null} normal
 * @property {[number, number]} parts
 * @property {[string, string]} features
 * @property {Tone} tone
 * @property {Finding} [finding]
 */

/** @type {Record<Tone, string>} */
export const TONES = { bad: "#d92d20", warn: "#c76a00", touch: "#667085", good: "#0e8a4f", plain: "#1d2939" };

/** @type {(report: Report, data: ItemData) => Item} */
function itemOf(report, [id, kind, gap, a, b, normal, partA, partB, featureA, featureB]) {
  return { id, kind, gap, a, b, normal, parts: [partA, partB], features: [featureA, featureB], tone: toneOf(report, kind, gap) };
}

/** @type {(report: Report, frame: number) => Item[]} */
export const itemsOf = (report, frame) => report.frames[frame].items.map((data) => itemOf(report, data));

/** The id of each is its index. @type {(report: Report) => Item[]} */
export const findingsOf = (report) => report.findings.map((finding) => ({ ...itemOf(report, finding.item), tone: finding.tone, finding }));

/** @type {(report: Report, kind: string, gap: number) => Tone} */
export function toneOf(report, kind, gap) {
  if (report.kind === "deviation") return Math.abs(gap) > (report.limit ?? Infinity) ? "bad" : "plain";
  if (kind === "overlapping" || gap < 0) return "bad";
  if (kind === "touching") return "touch";
  return kind === "incomplete" || gap < (report.limit ?? 0) ? "warn" : "good";
}

/** @type {(value: number, unit: string, digits?: number) => string} */
export const lengthText = (value, unit, digits = 4) => `${Number(value.toPrecision(digits))} ${unit}`.trim();

/** @type {(kind: string, gap: number, unit: string) => string} */
export const gapText = (kind, gap, unit) => (["overlapping", "touching"].includes(kind) ? kind : lengthText(gap, unit));

/** The gap of an item, or the thickness of a clash. @type {(item: Item, unit: string) => string} */
export const itemText = ({ kind, gap, finding }, unit) =>
  (finding?.thickness ? `${lengthText(finding.thickness, unit, 3)} thick` : gapText(kind, gap, unit));

/** @type {(report: Report, position: number) => string} */
export function positionText({ motion, unit }, position) {
  const number = Number(position.toFixed(3));
  return motion === "turn" ? `${number}\u00b0` : motion === "slide" ? `${number} ${unit}`.trim() : `Frame ${number}`;
}

/** A colour of its own for each contact, the same in the list and in the plot. @type {(id: number) => string} */
export const idColour = (id) => (id < 0 ? TONES.plain : `hsl(${(210 + id * 137.508) % 360} 62% 46%)`);
