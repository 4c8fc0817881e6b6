// Access to the page. Text from the report only ever enters it as text.

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Gives a canvas one pixel for each of the screen's. @type {(canvas: HTMLCanvasElement) => void} */
export function matchScreen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** An empty canvas to draw on in CSS pixels. @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function blankSheet(canvas) {
  matchScreen(canvas);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return pen;
}

/** @type {(pen: CanvasRenderingContext2D, colour: string, width: number, ...points: number[][]) => void} */
export function strokeLine(pen, colour, width, ...points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}
