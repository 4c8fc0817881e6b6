// The two pictures: the 3-D view, and the close-up of the selected gap in section.

import { Camera, keyFactor, steer, wheelFactor } from "./camera.js";
import { lengthText } from "./data.js";
import { blankSheet, byId } from "./dom.js";
import { itemAt, paintAxes, paintItems, paintScale } from "./marks.js";
import { AXES, add, clamp, dot, enclose, norm, scale, sub } from "./math.js";
import { Renderer } from "./renderer.js";
import { ballOf, ballRound, planeThrough, smallerPart } from "./scene.js";
import { cutPart, depthNear, paintCuts } from "./section.js";
/** @import {Item} from "./data.js" */
/** @import {Plane} from "./math.js" */
/** @import {Part, Scene} from "./scene.js" */
/** @import {Cut} from "./section.js" */

export class View {
  /** @param {Scene} scene @param {(item: Item) => void} picked */
  constructor(scene, picked) {
    this.unit = scene.report.unit;
    this.camera = new Camera(byId("marks", HTMLCanvasElement));
    this.camera.face([0.55, -0.7, 0.46], AXES[2]);
    this.closeUp = new Camera(byId("close-up-picture", HTMLCanvasElement));
    this.closeUpFactor = 1;
    this.controls = {
      axis: byId("section", HTMLSelectElement),
      offset: byId("offset", HTMLInputElement),
      flip: byId("flip", HTMLInputElement),
      seeThrough: byId("see-through", HTMLInputElement),
    };
    /** @type {Part[]} */
    this.parts = [];
    /** @type {Item[]} */
    this.items = [];
    /** @type {Item | undefined} */
    this.selected = undefined;
    /** The plane through the gap that was framed last, and how far the slider moves it. It stays while frames play. */
    this.gapPlane = { point: AXES[0], normal: AXES[0], reach: 1 };
    /** The middle and the reach of the sections along the axes. */
    this.bounds = ballRound([]);
    /** @type {{plane: Plane, cuts: Cut[]} | undefined} */
    this.section = undefined;
    this.isDue = false;
    this.renderer = this.startRenderer(scene);
    steer(this.camera, () => this.redraw(), (x, y) => {
      const item = itemAt(this.camera, this.shownItems(), x, y);
      if (item) picked(item);
    });
    for (const control of Object.values(this.controls)) {
      control.addEventListener("input", () => this.cut(control === this.controls.axis));
    }
    this.steerCloseUp();
    const resized = new ResizeObserver(() => this.redraw());
    for (const { canvas } of [this.camera, this.closeUp]) resized.observe(canvas);
  }

  steerCloseUp() {
    /** @type {(event: Event, factor: number | undefined) => void} */
    const zoom = (event, factor) => {
      if (!factor) return;
      event.preventDefault();
      this.closeUpFactor = clamp(this.closeUpFactor * factor, 1e-4, 1e3);
      this.redraw();
    };
    const [figure, enlarge] = [byId("close-up", HTMLElement), byId("enlarge", HTMLElement)];
    this.closeUp.canvas.addEventListener("wheel", (event) => zoom(event, wheelFactor(event)), { passive: false });
    figure.addEventListener("keydown", (event) => zoom(event, keyFactor(event)));
    byId("zoom-in", HTMLElement).addEventListener("click", (event) => zoom(event, 2));
    byId("zoom-out", HTMLElement).addEventListener("click", (event) => zoom(event, 1 / 2));
    enlarge.addEventListener("click", () => (enlarge.ariaPressed = String(figure.classList.toggle("large"))));
  }

  /** Without WebGL the list, the plot, the sections and the marks still work. @param {Scene} scene */
  startRenderer(scene) {
    const canvas = byId("shaded", HTMLCanvasElement);
    const gl = canvas.getContext("webgl2");
    byId("no-webgl", HTMLElement).hidden = gl !== null;
    if (!gl) return undefined;
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(canvas, gl, scene);
      this.show(this.parts, this.items, this.selected);
    });
    return new Renderer(canvas, gl, scene);
  }

  /** @param {Part[]} parts @param {Item[]} items @param {Item | undefined} selected */
  show(parts, items, selected) {
    Object.assign(this, { parts, items, selected });
    this.renderer?.place(parts);
    this.cut(false);
  }

  frameAll() {
    this.bounds = ballRound(this.parts);
    this.camera.frame(this.bounds);
    this.redraw();
  }

  /** Cuts through the selected gap, and looks at the cut from a little aside. */
  frameSelected() {
    const item = this.selected;
    if (!item) return;
    const plane = planeThrough(item, this.parts, this.camera.back);
    const around = enclose([ballOf(smallerPart(item, this.parts)), { centre: item.a, radius: 0 }, { centre: item.b, radius: 0 }]);
    this.gapPlane = { ...plane, reach: around.radius };
    this.camera.face(plane.normal, plane.up);
    this.camera.orbit(-0.45, 0.35);
    this.camera.frame({ centre: add(around.centre, sub(plane.point, around.centre), 0.25), radius: 1.45 * around.radius });
    // Out from under the close-up and the controls.
    this.camera.pan(-Math.min(130, this.camera.canvas.clientWidth / 7), 20);
    this.closeUpFactor = 1;
    this.setSection("gap");
  }

  /** @param {string} axis */
  setSection(axis) {
    this.controls.axis.value = axis;
    this.cut(true);
  }

  /** Cuts the parts as the controls say. @param {boolean} isNew */
  cut(isNew) {
    const { axis, offset, flip } = this.controls;
    const along = AXES["xyz".indexOf(axis.value)];
    const base = axis.value === "gap" ? this.gapPlane : { point: this.bounds.centre, normal: along, reach: this.bounds.radius };
    const isOff = (offset.disabled = flip.disabled = axis.value === "off");
    if (isNew && !isOff) [offset.value, flip.checked] = ["0", dot(base.normal, this.camera.back) < 0];
    this.section = undefined;
    if (!isOff) {
      const point = add(base.point, base.normal, offset.valueAsNumber * base.reach);
      const plane = { point, normal: scale(base.normal, flip.checked ? -1 : 1) };
      const cuts = this.parts.filter((part) => !part.faint).map((part) => cutPart(part, plane));
      this.section = { plane, cuts: cuts.filter(({ lines }) => lines.length > 0) };
    }
    this.redraw();
  }

  /** In an assembly, dots on parts that are faint or cut away would float in the air. */
  shownItems() {
    const plane = this.selected ? undefined : this.section?.plane;
    const isCutAway = (/** @type {Item} */ item) => plane && dot(plane.normal, sub(item.a, plane.point)) > 1e-6 * this.bounds.radius;
    return this.items.filter((item) => item.parts.every((index) => !this.parts[index].faint) && !isCutAway(item));
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  draw() {
    const { camera, section, selected } = this;
    const pair = selected?.parts.map((index) => this.parts[index]) ?? [];
    const clashing = selected && (selected.kind === "overlapping" || selected.gap < 0) ? pair : [];
    this.renderer?.draw(camera, section?.plane, this.controls.seeThrough.checked);
    const pen = blankSheet(camera.canvas);
    pen.globalAlpha = this.controls.seeThrough.checked ? 0.5 : 1;
    if (section && dot(section.plane.normal, camera.back) > 0) paintCuts(pen, camera, section.cuts, clashing);
    pen.globalAlpha = 1;
    paintItems(pen, camera, this.shownItems(), selected, this.unit);
    paintAxes(pen, camera);
    paintScale(pen, camera, 96, this.unit);
    byId("close-up", HTMLElement).hidden = !selected;
    if (selected) this.drawCloseUp(selected, pair, clashing);
  }

  /** @param {Item} item @param {Part[]} pair @param {Part[]} clashing */
  drawCloseUp(item, pair, clashing) {
    const plane = planeThrough(item, this.parts, this.camera.back);
    const size = smallerPart(item, this.parts).mesh.radius;
    const deflection = Math.max(...pair.map((part) => part.mesh.data.deflection));
    const cuts = pair.map((part) => cutPart(part, plane));
    const depth = () => item.finding?.thickness || depthNear(cuts, plane, size / 12) || size / 7;
    const width = item.kind === "overlapping" ? depth() : norm(sub(item.a, item.b));
    // Close enough to see the gap, yet not so close that the facets fill the picture.
    const reach = item.kind === "touching" ? size / 12 : Math.max(Math.min(7 * width, width + size), 8 * deflection, 1e-6 * size);
    this.closeUp.face(plane.normal, plane.up);
    this.closeUp.frame({ centre: plane.point, radius: reach / this.closeUpFactor });
    const pen = blankSheet(this.closeUp.canvas);
    paintCuts(pen, this.closeUp, cuts, clashing);
    paintItems(pen, this.closeUp, [], item, this.unit);
    paintScale(pen, this.closeUp, 12, this.unit);
    const facets = `Points are exact; outlines within ${lengthText(Number(deflection.toPrecision(1)), this.unit)}`;
    byId("close-up-note", HTMLElement).textContent = deflection > 0 ? facets : "";
  }
}
