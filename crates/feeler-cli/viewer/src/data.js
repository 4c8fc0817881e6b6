// The report as the command writes it into the page, and the words and colours that stand for its numbers.

/** @import {Vec, PoseNumbers} from "./math.js" */

/**
 * @typedef {object} MeshData
 * @property {Vec} origin Positions are relative to it, so that single precision is enough.
 * @property {string} positions Base 64 of three floats a vertex.
 * @property {string} triangles Base 64 of three indices a triangle.
 * @property {string} faces Base 64 of the face of each triangle, or empty.
 * @property {boolean} closed
 * @property {number} deflection How far the triangles may lie from the exact surface.
 */
/** @typedef {{mesh: number, name: string, pose: PoseNumbers, side: "a" | "b" | ""}} PartData Side b follows the frames. */
/** @typedef {[number, string, number, Vec, Vec, Vec | null, number, number, string, string]} ItemData An Item's values. */
/** @typedef {{number: number, pose: PoseNumbers, distance: number, state: string, items: ItemData[]}} FrameData */
/** @typedef {"bad" | "warn" | "touch" | "good" | "plain"} Tone */

/**
 * @typedef {object} Report
 * @property {"pair" | "sweep" | "clearance" | "simplify"} kind
 * @property {string} title
 * @property {string} unit
 * @property {number | null} limit The smallest gap that passes.
 * @property {[string, Tone][]} summary
 * @property {string[]} notes
 * @property {number} start The frame to show first.
 * @property {MeshData[]} meshes
 * @property {PartData[]} parts
 * @property {FrameData[]} frames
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
 */

/** @type {Record<Tone, string>} */
export const TONES = { bad: "#d92d20", warn: "#c76a00", touch: "#667085", good: "#0e8a4f", plain: "#1d2939" };

/** @type {(report: Report, frame: number) => Item[]} */
export function itemsOf(report, frame) {
  return report.frames[frame].items.map(([id, kind, gap, a, b, normal, partA, partB, featureA, featureB]) => {
    const tone = toneOf(report, kind, gap);
    return { id, kind, gap, a, b, normal, parts: [partA, partB], features: [featureA, featureB], tone };
  });
}

/** @type {(report: Report, kind: string, gap: number) => Tone} */
export function toneOf(report, kind, gap) {
  if (kind === "overlapping" || gap < 0) return "bad";
  if (kind === "touching") return "touch";
  return kind === "incomplete" || gap < (report.limit ?? 0) ? "warn" : "good";
}

/** @type {(value: number, unit: string) => string} */
export const lengthText = (value, unit) => `${Number(value.toPrecision(4))} ${unit}`.trim();

/** @type {(kind: string, gap: number, unit: string) => string} */
export const gapText = (kind, gap, unit) => (["overlapping", "touching"].includes(kind) ? kind : lengthText(gap, unit));

/** A colour of its own for each contact, the same in the list and in the plot. @type {(id: number) => string} */
export const idColour = (id) => (id < 0 ? TONES.plain : `hsl(${(210 + id * 137.508) % 360} 62% 46%)`);
