// Ties the list, the views and the timeline to the chosen frame and the selected item.

import { scaleLegend } from "./colours.js";
import { findingsOf, itemsOf } from "./data.js";
import { byId, element } from "./dom.js";
import { List, cardRows } from "./list.js";
import { Scene } from "./scene.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";
/** @import {Report} from "./data.js" */

class Page {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    /** The pairs of a clearance check, each at its worst. Other reports list what each frame holds. */
    this.findings = report.kind === "clearance" ? findingsOf(report) : undefined;
    this.scene = new Scene(report);
    this.view = new View(this.scene, (item) => this.select(item.id));
    this.list = new List(report, this.findings ?? [], (id) => this.select(id));
    const isMoving = report.kind === "sweep" || report.motion !== null;
    this.timeline = isMoving ? new Timeline(report, (frame) => this.goTo(frame), () => this.showWorst()) : undefined;
    this.frame = report.start;
    /** The id that the user chose. @type {number | undefined} */
    this.chosen = undefined;
    byId("title", HTMLElement).textContent = document.title = report.title;
    byId("summary", HTMLElement).append(...report.summary.map(([text, tone]) => element("span", `chip ${tone}`, text)));
    byId("notes", HTMLElement).append(...report.notes.map((note) => element("p", "hint", note)));
    if (report.kind === "deviation") byId("list", HTMLElement).before(scaleLegend(this.scene.scaleEnd, report.unit));
    byId("show-all", HTMLElement).addEventListener("click", () => this.showAll());
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.showAll());
    this.update();
    this.view.frameAll();
    if (!this.findings) this.view.frameSelected();
  }

  /** @param {number | undefined} id */
  select(id) {
    this.chosen = id;
    const finding = id === undefined ? undefined : this.findings?.[id].finding;
    if (finding) {
      this.timeline?.pause();
      this.frame = finding.frame;
    }
    this.update();
    this.view.frameSelected();
    this.list.reveal();
  }

  showAll() {
    this.chosen = undefined;
    this.update();
    this.view.frameAll();
    this.view.setSection("off");
  }

  showWorst() {
    this.frame = this.report.start;
    this.select(this.findings?.length ? (this.chosen ?? 0) : undefined);
  }

  /** @param {number} frame */
  goTo(frame) {
    // A section through one moment of a mechanism would hide the rest of its motion.
    if (this.findings && frame !== this.frame && this.view.controls.axis.value === "gap") this.view.setSection("off");
    this.frame = frame;
    this.update();
  }

  update() {
    const { report, frame, findings, chosen } = this;
    const worstHere = findings?.filter((item) => item.finding?.frame === frame) ?? [];
    const items = [...worstHere, ...itemsOf(report, frame).filter(({ id }) => findings?.[id].finding?.frame !== frame)];
    // Between two shapes there is always a nearest gap to show.
    const shown = items.find((item) => item.id === chosen) ?? (findings || report.kind === "deviation" ? undefined : items[0]);
    const selected = findings && chosen !== undefined ? findings[chosen] : shown;
    this.view.show(this.scene.parts(frame, selected), items, shown);
    this.list.show(findings ?? items, selected);
    byId("card", HTMLElement).replaceChildren(...(selected ? cardRows(report, selected) : []));
    byId("through-gap", HTMLOptionElement).disabled = !shown;
    this.timeline?.show(frame, selected?.id);
  }
}

new Page(JSON.parse(byId("report", HTMLScriptElement).text));
