// Where a plane cuts the parts, drawn hatched as on a drawing. Nothing can hide a cut that faces the viewer, since all
// that is left lies behind the plane, so it is painted over the shaded view.

import { TONES } from "./data.js";
import { strokeLine } from "./dom.js";
import { add, clamp, cross, dot, norm, sub, transform } from "./math.js";
/** @import {Camera} from "./camera.js" */
/** @import {Plane, Vec} from "./math.js" */
/** @import {Part} from "./scene.js" */

/** @typedef {{part: Part, lines: Vec[][]}} Cut */

const HATCH_PIXELS = 9;

/** @type {(part: Part, plane: Plane) => Cut} */
export function cutPart(part, plane) {
  const { positions: p, triangles, radius } = part.mesh;
  const offset = dot(plane.normal, sub(part.place.origin, plane.point));
  if (Math.abs(offset) > radius) return { part, lines: [] };
  const [x, y, z] = part.place.axes.map((axis) => dot(axis, plane.normal));
  const heights = new Float64Array(p.length / 3).map((_, i) => offset + x * p[3 * i] + y * p[3 * i + 1] + z * p[3 * i + 2]);
  /** The crossed edges that each crossed edge shares a triangle with. @type {Map<number, number[]>} */
  const links = new Map();
  for (let first = 0; first < triangles.length; first += 3) {
    /** @type {number[]} */
    const crossed = [];
    for (let k = 0; k < 3; k++) {
      const a = triangles[first + k], b = triangles[first + ((k + 1) % 3)];
      if (heights[a] > 0 !== heights[b] > 0) crossed.push(Math.min(a, b) * heights.length + Math.max(a, b));
    }
    crossed.forEach((edge, k) => links.set(edge, [...(links.get(edge) ?? []), crossed[1 - k]]));
  }
  /** @type {(edge: number) => Vec} */
  const crossing = (edge) => {
    const [a, b] = [Math.floor(edge / heights.length), edge % heights.length];
    const [from, to] = [a, b].map((i) => /** @type {Vec} */ ([p[3 * i], p[3 * i + 1], p[3 * i + 2]]));
    return transform(part.place, add(from, sub(to, from), heights[a] / (heights[a] - heights[b])));
  };
  return { part, lines: chain(links).map((line) => line.map(crossing)) };
}

/** Joins links into lines, using each once. @type {(links: Map<number, number[]>) => number[][]} */
function chain(links) {
  const lines = [];
  for (const [start, onward] of links) {
    while (onward.length > 0) {
      const line = [start];
      for (let at = start, next; (next = links.get(at)?.pop()) !== undefined; at = next) {
        const back = links.get(next) ?? [];
        back.splice(back.indexOf(at), 1);
        line.push(next);
      }
      lines.push(line);
    }
  }
  return lines;
}

/**
 * About how deep two cuts reach into each other within `range` of the plane's point, to choose a scale that shows it.
 * @type {(cuts: Cut[], plane: Plane & {up: Vec}, range: number) => number}
 */
export function depthNear(cuts, { point, normal, up }, range) {
  const right = cross(up, normal);
  const outlines = cuts.map(({ lines }) => lines.flatMap((line) => line.slice(1).map((end, k) => [line[k], end])));
  /** @type {(segment: Vec[], to: Vec) => Vec} */
  const nearest = ([a, b], to) => add(a, sub(b, a), clamp(dot(sub(to, a), sub(b, a)) / norm(sub(b, a)) ** 2 || 0, 0, 1));
  /** @type {(outline: Vec[][], at: Vec) => number} */
  const depthIn = (outline, at) => {
    let [isInside, least] = [false, Infinity];
    for (const segment of outline) {
      const [[ax, ay], [bx, by]] = segment.map((end) => [dot(sub(end, at), right), dot(sub(end, at), up)]);
      if (ay > 0 !== by > 0 && ax + ((bx - ax) * ay) / (ay - by) > 0) isInside = !isInside;
      least = Math.min(least, norm(sub(nearest(segment, at), at)));
    }
    return isInside ? least : 0;
  };
  // From each of some points round about, go to the nearest point of one outline, and see how deep that is in the other.
  const probes = [0, 1, 2, 3, 4, 5].map((k) => add(add(point, right, range * Math.cos(k)), up, range * Math.sin(k)));
  return Math.max(0, ...[point, ...probes].flatMap((probe) => outlines.map((outline, side) => {
    const feet = outline.map((segment) => nearest(segment, probe));
    const foot = feet.reduce((best, other) => (norm(sub(other, probe)) < norm(sub(best, probe)) ? other : best), feet[0]);
    return foot && norm(sub(foot, point)) < 2 * range ? depthIn(outlines[1 - side], foot) : 0;
  })));
}

/** @type {(colour: Vec, light: number) => string} */
const cssColour = (colour, light) => `rgb(${colour.map((value) => Math.round(255 * Math.min(1, value * light))).join(" ")})`;

/**
 * Paints the cuts, and in red what the two `clashing` parts share.
 * @type {(pen: CanvasRenderingContext2D, camera: Camera, cuts: Cut[], clashing: Part[]) => void}
 */
export function paintCuts(pen, camera, cuts, clashing) {
  const project = camera.projection();
  const { clientWidth: width, clientHeight: height } = camera.canvas;
  const outlines = cuts.map(({ part, lines }) => {
    const path = new Path2D();
    for (const line of lines) line.forEach((point, k) => path[k === 0 ? "moveTo" : "lineTo"](...project(point)));
    return { part, path };
  });
  outlines.forEach(({ part, path }, index) => {
    if (!part.mesh.data.closed) return;
    pen.fillStyle = cssColour(part.colour, 1.1);
    pen.fill(path, "evenodd");
    // Hatch only the rows and columns that the part can cover, since an assembly has hundreds of cuts.
    const [[x, y], reach] = [project(part.place.origin), part.mesh.radius * camera.zoom];
    const [top, bottom] = [Math.max(0, y - reach), Math.min(height, y + reach)];
    const [rise, lean] = [bottom - top, index % 2];
    pen.save();
    pen.clip(path, "evenodd");
    for (let at = Math.max(0, x - reach) - rise; rise > 0 && at < Math.min(width, x + reach); at += HATCH_PIXELS) {
      strokeLine(pen, cssColour(part.colour, 0.85), 1, [at + lean * rise, top], [at + (1 - lean) * rise, bottom]);
    }
    pen.restore();
  });
  const shared = outlines.filter(({ part }) => clashing.includes(part) && part.mesh.data.closed);
  if (shared.length === 2) {
    pen.save();
    pen.clip(shared[0].path, "evenodd");
    pen.fillStyle = TONES.bad;
    pen.fill(shared[1].path, "evenodd");
    pen.restore();
  }
  for (const { part, path } of outlines) {
    pen.strokeStyle = cssColour(part.colour, 0.42);
    pen.lineWidth = part.mesh.data.closed ? 1 : 2;
    pen.stroke(path);
  }
}
