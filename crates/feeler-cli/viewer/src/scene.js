// The parts of the report, placed as in one frame.

import { scaleEnd } from "./colours.js";
import { decodeMesh } from "./mesh.js";
import { AXES, compose, cross, dot, enclose, middle, norm, placement, scale, sub, unit } from "./math.js";
/** @import {Item, Report} from "./data.js" */
/** @import {Mesh} from "./mesh.js" */
/** @import {Ball, Placement, Plane, Vec} from "./math.js" */

/**
 * @typedef {object} Part
 * @property {Mesh} mesh
 * @property {Placement} place The origin is the middle of the mesh.
 * @property {Vec} colour
 * @property {boolean} faint
 */

/** @type {Record<string, Vec>} */
const SIDE_COLOURS = { a: [0.5, 0.66, 0.86], b: [0.96, 0.72, 0.38] };
/** @type {Vec[]} */
const PART_COLOURS = [
  [0.72, 0.76, 0.81], [0.6, 0.72, 0.85], [0.86, 0.77, 0.6], [0.62, 0.79, 0.72], [0.76, 0.69, 0.83], [0.85, 0.7, 0.66],
];

/** @type {(part: Part) => Ball} */
export const ballOf = (part) => ({ centre: part.place.origin, radius: part.mesh.radius });

export class Scene {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.meshes = report.meshes.map(decodeMesh);
    /** The deviation at the ends of the colour scale, if a scan is shown. It is the last mesh. */
    this.scaleEnd = scaleEnd(report, this.meshes.at(-1)?.values ?? new Float32Array());
    this.atRest = report.parts.map((part) =>
      compose(placement(part.pose), { origin: report.meshes[part.mesh].origin, axes: AXES }));
  }

  /**
   * In an assembly the selected pair stands out, and the other parts turn faint. So does what a simplified mesh keeps.
   * @param {number} frame
   * @param {Item | undefined} selected
   * @returns {Part[]}
   */
  parts(frame, selected) {
    const motion = placement(this.report.frames[frame].pose);
    const seesThrough = this.report.kind === "simplify" && this.report.parts.length > 1;
    return this.report.parts.map((part, index) => {
      const isInAssembly = this.report.kind === "clearance";
      const side = isInAssembly ? ["a", "b"][selected?.parts.indexOf(index) ?? -1] : part.side;
      const moves = part.side === "b" || part.side === "moving";
      return {
        mesh: this.meshes[part.mesh],
        place: moves ? compose(motion, this.atRest[index]) : this.atRest[index],
        colour: SIDE_COLOURS[side] ?? (moves ? SIDE_COLOURS.b : PART_COLOURS[part.mesh % PART_COLOURS.length]),
        faint: seesThrough ? side === "a" : isInAssembly && !side && selected !== undefined,
      };
    });
  }
}

/** @type {(parts: Part[]) => Ball} */
export const ballRound = (parts) => enclose(parts.map(ballOf));

/** @type {(item: Item, parts: Part[]) => Part} */
export function smallerPart(item, parts) {
  const [a, b] = item.parts.map((index) => parts[index]);
  return a.mesh.radius < b.mesh.radius ? a : b;
}

/**
 * The plane that shows a gap at its true width: it holds both points, and the middle of the smaller part, which for a
 * pin in a bore puts the axis in it. `up` lies in the plane, and the normal leans towards `viewer`.
 * @type {(item: Item, parts: Part[], viewer: Vec) => Plane & {up: Vec}}
 */
export function planeThrough(item, parts, viewer) {
  const { origin, axes } = smallerPart(item, parts).place;
  const point = middle(item.a, item.b);
  const across = item.normal ?? axes[2];
  // The first direction that is well apart from the gap's fixes the plane.
  const spans = [unit(sub(origin, point)), axes[2], axes[0]].map((direction) => cross(across, direction));
  const normal = unit(spans.find((span) => norm(span) > 0.2) ?? spans[2]);
  const up = [axes[2], axes[1]].map((axis) => cross(normal, cross(axis, normal))).find((flat) => norm(flat) > 0.5);
  return { point, normal: scale(normal, dot(normal, viewer) < 0 ? -1 : 1), up: unit(up ?? across) };
}
