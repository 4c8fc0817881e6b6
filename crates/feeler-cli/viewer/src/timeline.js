// The slider, the plot and the playback of a sweep or a motion.

import { gapText, positionText, toneOf } from "./data.js";
import { byId, element } from "./dom.js";
import { Plot } from "./plot.js";
/** @import {Report} from "./data.js" */

/** How long a whole sweep takes to play, unless that is under the least frames a second. */
const PLAY_SECONDS = 12;
const LEAST_FRAME_RATE = { sweep: 10, motion: 24 };

export class Timeline {
  /** @param {Report} report @param {(frame: number) => void} moved @param {() => void} askedForWorst */
  constructor(report, moved, askedForWorst) {
    this.report = report;
    this.moved = moved;
    this.plot = new Plot(byId("plot", HTMLCanvasElement), report);
    this.slider = byId("frame", HTMLInputElement);
    this.logarithmic = byId("logarithmic", HTMLInputElement);
    /** The id whose line is stressed. @type {number | undefined} */
    this.stressed = undefined;
    /** The pending step of the playback. @type {number | undefined} */
    this.playing = undefined;
    byId("timeline", HTMLElement).hidden = false;
    if (report.motion) byId("worst", HTMLElement).textContent = "Worst moment";
    this.slider.max = String(report.frames.length - 1);
    this.logarithmic.checked = this.plot.suitsLogarithm;
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    this.logarithmic.addEventListener("input", () => this.draw());
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      this.plot.canvas.addEventListener(type, (event) => event.buttons === 1 && this.goTo(this.plot.frameAt(event.offsetX)));
    }
    byId("play", HTMLElement).addEventListener("click", () => (this.playing === undefined ? this.play() : this.pause()));
    byId("worst", HTMLElement).addEventListener("click", () => {
      this.pause();
      askedForWorst();
    });
    new ResizeObserver(() => this.draw()).observe(this.plot.canvas);
  }

  /** @param {number} frame */
  goTo(frame) {
    this.pause();
    this.moved(frame);
  }

  play() {
    const last = this.report.frames.length - 1;
    const [first, began] = [this.slider.valueAsNumber % last || 0, performance.now()];
    const rate = Math.max(LEAST_FRAME_RATE[this.report.motion ? "motion" : "sweep"], last / PLAY_SECONDS);
    const step = () => {
      const frame = Math.min(last, first + Math.floor((rate * (performance.now() - began)) / 1000));
      this.moved(frame);
      if (frame < last) this.playing = requestAnimationFrame(step);
      else this.pause();
    };
    byId("play", HTMLElement).textContent = "Pause";
    step();
  }

  pause() {
    if (this.playing !== undefined) cancelAnimationFrame(this.playing);
    this.playing = undefined;
    byId("play", HTMLElement).textContent = "Play";
  }

  /** @param {number} frame @param {number | undefined} stressed */
  show(frame, stressed) {
    const { report } = this;
    const { number, state, distance } = report.frames[frame];
    const position = positionText(report, number);
    const gap = element("b", toneOf(report, state, distance), gapText(state, distance, report.unit));
    byId("frame-text", HTMLElement).replaceChildren(position, ...(state ? [": ", gap] : []));
    this.slider.value = String(frame);
    this.slider.ariaValueText = position;
    const isSame = stressed === this.stressed;
    this.stressed = stressed;
    if (isSame) this.placeCursor();
    else this.draw();
  }

  draw() {
    this.plot.draw(this.logarithmic.checked, this.stressed);
    this.placeCursor();
  }

  placeCursor() {
    byId("cursor", HTMLElement).style.left = `${this.plot.x(this.slider.valueAsNumber)}px`;
  }
}
