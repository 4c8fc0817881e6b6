// What is drawn over a view at a fixed size, so that no gap is too small to find: contacts, labels, a scale and axes.

import { TONES, itemText, lengthText } from "./data.js";
import { strokeLine } from "./dom.js";
import { AXES, dot, middle, roundStep } from "./math.js";
/** @import {Camera} from "./camera.js" */
/** @import {Item} from "./data.js" */

/** @type {(pen: CanvasRenderingContext2D, at: number[], radius: number, fill: string, rim: string) => void} */
function disc(pen, [x, y], radius, fill, rim) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
  pen.strokeStyle = rim;
  pen.lineWidth = 1.5;
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, camera: Camera, items: Item[], selected: Item | undefined, unit: string) => void} */
export function paintItems(pen, camera, items, selected, unit) {
  const project = camera.projection();
  // The worst come first, and are painted last.
  for (const item of [...items.filter((other) => other !== selected).reverse(), ...(selected ? [selected] : [])]) {
    const [a, b, colour] = [project(item.a), project(item.b), TONES[item.tone]];
    const isOpen = Math.hypot(a[0] - b[0], a[1] - b[1]) > 8;
    if (isOpen) strokeLine(pen, colour, 2, a, b);
    for (const end of isOpen ? [a, b] : [a]) disc(pen, end, isOpen || items.length > 200 ? 3 : 4.5, colour, "#fff");
  }
  if (!selected) return;
  const [x, y] = project(middle(selected.a, selected.b));
  const [text, colour] = [itemText(selected, unit), TONES[selected.tone]];
  const width = pen.measureText(text).width + 14;
  // A small close-up has no room to the right.
  const left = x < camera.canvas.clientWidth ? Math.min(x + 28, camera.canvas.clientWidth - width - 4) : x + 28;
  strokeLine(pen, colour, 1.5, [x + 4, y - 4], [x + 32, y - 32]);
  pen.beginPath();
  pen.roundRect(left, y - 50, width, 22, 4);
  pen.fillStyle = colour;
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(text, left + 7, y - 38.5);
}

/** The item at a pixel. @type {(camera: Camera, items: Item[], x: number, y: number) => Item | undefined} */
export function itemAt(camera, items, x, y) {
  const project = camera.projection();
  let [found, nearest] = [/** @type {Item | undefined} */ (undefined), 10];
  for (const item of items) {
    const pixels = Math.min(...[item.a, item.b].map(project).map((at) => Math.hypot(at[0] - x, at[1] - y)));
    if (pixels < nearest) [found, nearest] = [item, pixels];
  }
  return found;
}

/** @type {(pen: CanvasRenderingContext2D, camera: Camera, left: number, unit: string) => void} */
export function paintScale(pen, camera, left, unit) {
  const size = roundStep(90 / camera.zoom);
  const [right, y] = [left + size * camera.zoom, camera.canvas.clientHeight - 14];
  strokeLine(pen, TONES.plain, 1.5, [left, y - 5], [left, y], [right, y], [right, y - 5]);
  pen.fillStyle = TONES.plain;
  pen.fillText(lengthText(size, unit), right + 6, y - 2);
}

/** @type {(pen: CanvasRenderingContext2D, camera: Camera) => void} */
export function paintAxes(pen, camera) {
  const [x, y] = [44, camera.canvas.clientHeight - 44];
  ["#c9453b", "#2f8f4e", "#2f6fd0"].forEach((colour, k) => {
    const [dx, dy] = [dot(AXES[k], camera.right), -dot(AXES[k], camera.up)];
    strokeLine(pen, colour, 2, [x, y], [x + 24 * dx, y + 24 * dy]);
    pen.fillStyle = colour;
    pen.fillText("xyz"[k], x + 32 * dx - 3, y + 32 * dy);
  });
}
