// Vectors and poses, in double precision.

/** @typedef {[number, number, number]} Vec */
/** @typedef {[number, number, number, number, number, number, number]} PoseNumbers x, y, z, qx, qy, qz, qw */
/** @typedef {{origin: Vec, axes: [Vec, Vec, Vec]}} Placement */
/** @typedef {{centre: Vec, radius: number}} Ball */
/** @typedef {{point: Vec, normal: Vec}} Plane The side that the normal points to is cut away. */

/** @type {[Vec, Vec, Vec]} */
export const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => add(a, b, -1);
/** @type {(a: Vec, factor: number) => Vec} */
export const scale = (a, factor) => add([0, 0, 0], a, factor);
/** @type {(a: Vec, b: Vec) => Vec} */
export const middle = (a, b) => scale(add(a, b), 0.5);
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const norm = (a) => Math.hypot(...a);
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scale(a, 1 / (norm(a) || 1));
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(v: Vec, axis: Vec, angle: number) => Vec} */
export function turn(v, axis, angle) {
  const along = scale(axis, dot(axis, v));
  return add(add(along, sub(v, along), Math.cos(angle)), cross(axis, v), Math.sin(angle));
}

/** @type {(pose: PoseNumbers) => Placement} */
export function placement([x, y, z, qx, qy, qz, qw]) {
  /** @type {(v: Vec) => Vec} */
  const turned = (v) => add(v, cross([qx, qy, qz], add(cross([qx, qy, qz], v), v, qw)), 2);
  return { origin: [x, y, z], axes: [turned(AXES[0]), turned(AXES[1]), turned(AXES[2])] };
}

/** @type {(place: Placement, v: Vec) => Vec} */
const rotate = ({ axes }, v) => add(add(scale(axes[0], v[0]), axes[1], v[1]), axes[2], v[2]);
/** @type {(place: Placement, point: Vec) => Vec} */
export const transform = (place, point) => add(place.origin, rotate(place, point));

/** @type {(outer: Placement, inner: Placement) => Placement} */
export function compose(outer, { origin, axes }) {
  return { origin: transform(outer, origin), axes: [rotate(outer, axes[0]), rotate(outer, axes[1]), rotate(outer, axes[2])] };
}

/** A ball round all the balls. @type {(balls: Ball[]) => Ball} */
export function enclose(balls) {
  /** @type {(k: number) => number} */
  const mid = (k) =>
    balls.reduce((low, ball) => Math.min(low, ball.centre[k] - ball.radius), Infinity) / 2 +
    balls.reduce((high, ball) => Math.max(high, ball.centre[k] + ball.radius), -Infinity) / 2;
  /** @type {Vec} */
  const centre = balls.length > 0 ? [mid(0), mid(1), mid(2)] : [0, 0, 0];
  const radius = balls.reduce((most, ball) => Math.max(most, norm(sub(ball.centre, centre)) + ball.radius), 0);
  return { centre, radius: radius || 1 };
}

/** The largest of 1, 2 and 5 times a power of ten that is no more than `most`. @type {(most: number) => number} */
export function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((times) => times * power <= most) ?? 1);
}
