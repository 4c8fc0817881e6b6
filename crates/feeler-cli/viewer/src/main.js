// Ties the list, the views and the timeline to the chosen frame and the selected item.

import { gapText, itemsOf, toneOf } from "./data.js";
import { byId, element } from "./dom.js";
import { cardRows, listRows } from "./list.js";
import { clamp } from "./math.js";
import { Plot } from "./plot.js";
import { Scene } from "./scene.js";
import { View } from "./view.js";
/** @import {Item, Report} from "./data.js" */

/** How long a whole sweep takes to play, unless that is under ten frames a second. */
const PLAY_SECONDS = 12;

class Page {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.scene = new Scene(report);
    this.view = new View(this.scene, (item) => this.select(item.id));
    this.plot = report.kind === "sweep" ? new Plot(byId("plot", HTMLCanvasElement), report) : undefined;
    this.list = byId("list", HTMLElement);
    this.filter = byId("filter", HTMLInputElement);
    this.slider = byId("frame", HTMLInputElement);
    this.logarithmic = byId("logarithmic", HTMLInputElement);
    this.frame = report.start;
    /** The id that the user chose. @type {number | undefined} */
    this.chosen = undefined;
    /** @type {Item | undefined} */
    this.selected = undefined;
    /** The pending step of the playback. @type {number | undefined} */
    this.playing = undefined;
    byId("title", HTMLElement).textContent = document.title = report.title;
    byId("summary", HTMLElement).append(...report.summary.map(([text, tone]) => element("span", `chip ${tone}`, text)));
    byId("notes", HTMLElement).append(...report.notes.map((note) => element("p", "hint", note)));
    if (report.kind === "simplify") this.filter.style.display = this.list.style.display = "none";
    this.listen();
    if (this.plot) this.listenToTimeline(this.plot);
    this.update();
    this.view.frameAll();
    if (report.kind !== "clearance") this.view.frameSelected();
  }

  listen() {
    // A row is chosen as the button goes down, since playback replaces the rows before it comes up again.
    for (const type of ["mousedown", "click"]) {
      this.list.addEventListener(type, ({ target }) => {
        const id = target instanceof Element ? target.closest("button")?.dataset.id : undefined;
        if (id !== undefined) this.select(Number(id));
      });
    }
    this.filter.addEventListener("input", () => this.update());
    byId("show-all", HTMLElement).addEventListener("click", () => this.showAll());
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.showAll();
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      const ids = [...this.list.querySelectorAll("button")].map((row) => Number(row.dataset.id));
      if (ids.length > 0) this.select(ids[clamp(ids.indexOf(this.selected?.id ?? NaN) + step, 0, ids.length - 1)]);
    });
  }

  /** @param {Plot} plot */
  listenToTimeline(plot) {
    byId("timeline", HTMLElement).hidden = false;
    this.slider.max = String(this.report.frames.length - 1);
    this.logarithmic.checked = plot.suitsLogarithm;
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    this.logarithmic.addEventListener("input", () => this.drawPlot());
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      plot.canvas.addEventListener(type, (event) => event.buttons === 1 && this.goTo(plot.frameAt(event.offsetX)));
    }
    byId("play", HTMLElement).addEventListener("click", () => (this.playing === undefined ? this.play() : this.pause()));
    byId("worst", HTMLElement).addEventListener("click", () => {
      this.goTo(this.report.start);
      this.select(undefined);
    });
    new ResizeObserver(() => this.drawPlot()).observe(plot.canvas);
  }

  /** @param {number | undefined} id */
  select(id) {
    this.chosen = id;
    this.update();
    this.view.frameSelected();
    this.list.querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  }

  showAll() {
    this.chosen = undefined;
    this.update();
    this.view.frameAll();
    this.view.setSection("off");
  }

  /** @param {number} frame */
  goTo(frame) {
    this.pause();
    this.frame = frame;
    this.update();
  }

  play() {
    const last = this.report.frames.length - 1;
    const [first, began] = [this.frame === last ? 0 : this.frame, performance.now()];
    const step = () => {
      const played = (Math.max(10, last / PLAY_SECONDS) * (performance.now() - began)) / 1000;
      this.frame = Math.min(last, first + Math.floor(played));
      this.update();
      if (this.frame < last) this.playing = requestAnimationFrame(step);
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

  update() {
    const { report, frame } = this;
    const items = itemsOf(report, frame);
    const before = this.selected?.id;
    // Between two shapes there is always a nearest gap to show.
    const selected = items.find((item) => item.id === this.chosen) ?? (report.kind === "clearance" ? undefined : items[0]);
    this.selected = selected;
    this.view.show(this.scene.parts(frame, selected), items, selected);
    this.list.replaceChildren(...listRows(report, items, selected, this.filter.value));
    byId("card", HTMLElement).replaceChildren(...(selected ? cardRows(report, selected) : []));
    byId("through-gap", HTMLOptionElement).disabled = !selected;
    if (!this.plot) return;
    const { number, state, distance } = report.frames[frame];
    const gap = element("b", toneOf(report, state, distance), gapText(state, distance, report.unit));
    byId("frame-text", HTMLElement).replaceChildren(`Frame ${number}: `, gap);
    this.slider.value = String(frame);
    if (selected?.id === before) this.placeCursor();
    else this.drawPlot();
  }

  drawPlot() {
    this.plot?.draw(this.logarithmic.checked, this.selected?.id);
    this.placeCursor();
  }

  placeCursor() {
    byId("cursor", HTMLElement).style.left = `${this.plot?.x(this.frame)}px`;
  }
}

new Page(JSON.parse(byId("report", HTMLScriptElement).text));
