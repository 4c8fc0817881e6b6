// An orthographic camera, and the mouse, fingers and keys that move it.

import { add, cross, dot, sub, turn, unit } from "./math.js";
/** @import {Ball, Vec} from "./math.js" */

export class Camera {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    /** @type {Vec} */
    this.target = [0, 0, 0];
    /** Half of the shorter side of the picture, in model units. */
    this.reach = 1;
    /** Towards the viewer. @type {Vec} */
    this.back = [0, 0, 1];
    /** @type {Vec} */
    this.up = [0, 1, 0];
    /** The axis of the turntable, which stays upright in the picture. */
    this.pole = this.up;
  }

  get right() {
    return cross(this.up, this.back);
  }

  /** Pixels to a model unit. */
  get zoom() {
    return Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / (2 * this.reach);
  }

  /** @param {Vec} back @param {Vec} up @param {Vec} pole */
  face(back, up, pole = up) {
    this.pole = pole;
    this.back = unit(back);
    this.up = unit(cross(this.back, cross(up, this.back)));
  }

  /** @param {Ball} ball */
  frame({ centre, radius }) {
    this.target = centre;
    this.reach = radius;
  }

  /** @param {number} sideways @param {number} downwards In radians. */
  orbit(sideways, downwards) {
    const { right, pole } = this;
    const angle = dot(this.up, pole) < 0 ? sideways : -sideways;
    const [back, up] = [this.back, this.up].map((axis) => turn(turn(axis, right, -downwards), pole, angle));
    this.face(back, up, pole);
  }

  /** @param {number} x @param {number} y In pixels. */
  pan(x, y) {
    this.target = add(add(this.target, this.right, -x / this.zoom), this.up, y / this.zoom);
  }

  /** Magnifies about a pixel, which stays where it is. @param {number} factor @param {number} x @param {number} y */
  magnify(factor, x, y) {
    const [dx, dy] = [x - this.canvas.clientWidth / 2, y - this.canvas.clientHeight / 2];
    this.pan(-dx, -dy);
    this.reach /= factor;
    this.pan(dx, dy);
  }

  /** The pixel of each point, as the camera now stands. @returns {(point: Vec) => [number, number]} */
  projection() {
    const { right, up, target, zoom } = this;
    const [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    return (point) => {
      const offset = sub(point, target);
      return [x + zoom * dot(offset, right), y - zoom * dot(offset, up)];
    };
  }
}

/** @type {(event: WheelEvent) => number} */
export const wheelFactor = (event) => Math.exp(-event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.002 : 0.06));

/** What one press of a key does: radians of orbit, pixels of pan, and the factor of zoom. */
const KEY_STEPS = { orbit: 0.1, pan: 24, zoom: 1.4 };

/** The factor by which a key zooms, if it does. @type {(event: KeyboardEvent) => number | undefined} */
export function keyFactor({ key, ctrlKey, metaKey }) {
  return ctrlKey || metaKey ? undefined : { "+": KEY_STEPS.zoom, "=": KEY_STEPS.zoom, "-": 1 / KEY_STEPS.zoom }[key];
}

/** Moves the camera as a key says, and tells whether it did. @type {(camera: Camera, event: KeyboardEvent) => boolean} */
function steerByKey(camera, event) {
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const factor = keyFactor(event);
  if (factor) camera.reach /= factor;
  else if (!arrow || event.altKey) return false;
  else if (event.shiftKey) camera.pan(KEY_STEPS.pan * arrow[0], KEY_STEPS.pan * arrow[1]);
  else camera.orbit(KEY_STEPS.orbit * arrow[0], KEY_STEPS.orbit * arrow[1]);
  return true;
}

/** @type {(camera: Camera, moved: () => void, clicked: (x: number, y: number) => void) => void} */
export function steer(camera, moved, clicked) {
  const { canvas } = camera;
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  let travel = 0;
  canvas.addEventListener("keydown", (event) => {
    if (!steerByKey(camera, event)) return;
    event.preventDefault();
    moved();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travel = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const [x, y] = [event.offsetX, event.offsetY];
    const [dx, dy] = [x - last[0], y - last[1]];
    const other = [...pointers.values()].find((at) => at !== last);
    pointers.set(event.pointerId, [x, y]);
    travel += Math.hypot(dx, dy);
    if (other) {
      const [now, before] = [[x, y], last].map((at) => Math.hypot(at[0] - other[0], at[1] - other[1]) || 1);
      camera.pan(dx / 2, dy / 2);
      camera.magnify(now / before, (x + other[0]) / 2, (y + other[1]) / 2);
    } else if (event.buttons > 1 || event.shiftKey) camera.pan(dx, dy);
    else camera.orbit(0.008 * dx, 0.008 * dy);
    moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < 4) clicked(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.magnify(wheelFactor(event), event.offsetX, event.offsetY);
    moved();
  }, { passive: false });
}
