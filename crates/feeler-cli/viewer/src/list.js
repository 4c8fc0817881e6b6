// The list of contacts or pairs, and the card with the numbers of the selected one.

import { idColour, itemText, lengthText } from "./data.js";
import { byId, element } from "./dom.js";
import { clamp } from "./math.js";
/** @import {Item, Report} from "./data.js" */
/** @import {Vec} from "./math.js" */

/** More rows than this make the page slow, and the filter finds the rest. */
const MAX_ROWS = 1000;

/** @type {(report: Report, item: Item) => string[]} */
function sideNames(report, item) {
  const names = item.parts.map((part) => report.parts[part].name);
  if (report.kind !== "clearance") return [...item.features];
  // What two paths share at their start tells nothing about the pair.
  const [a, b] = names.map((name) => name.split("/"));
  const shared = a.findIndex((step, k) => step !== b[k] || k === a.length - 1 || k === b.length - 1);
  return [a, b].map((steps) => steps.slice(shared).join("/"));
}

/** The choices of the state filter, of which a page offers those that it has. @type {Record<string, (item: Item) => boolean>} */
const STATE_FILTERS = {
  failing: (item) => ["fails", "new", "worse"].includes(item.finding?.status ?? ""),
  new: (item) => item.finding?.status === "new",
  worse: (item) => item.finding?.status === "worse",
  "not proved": (item) => item.finding?.status === "not proved",
  accepted: (item) => item.finding?.status === "accepted",
  overlapping: (item) => item.kind === "overlapping",
  separated: (item) => item.kind === "separated",
  touching: (item) => item.kind === "touching",
};

/** @type {(tone: string, size: string, remarks: string, names: string[]) => HTMLElement[]} */
const rowCells = (tone, size, remarks, [a, b]) => [
  element("span", `gap ${tone}`, size, element("small", "", remarks)),
  element("span", "names", element("span", "a", a), element("span", "b", b)),
];

export class List {
  /** @param {Report} report @param {Item[]} findings @param {(id: number) => void} chosen */
  constructor(report, findings, chosen) {
    this.report = report;
    this.box = byId("list", HTMLElement);
    this.controls = { words: byId("filter", HTMLInputElement), state: byId("state", HTMLSelectElement), copies: byId("copies", HTMLInputElement) };
    /** @type {Item[]} */
    this.items = [];
    /** @type {Item | undefined} */
    this.selected = undefined;
    byId("filters", HTMLElement).hidden = this.box.hidden = report.kind === "simplify";
    if (report.kind === "deviation") byId("filters", HTMLElement).hidden = true;
    this.offerStates(findings);
    for (const control of Object.values(this.controls)) control.addEventListener("input", () => this.fill());
    // A row is chosen as the button goes down, since playback replaces the rows before it comes up again.
    for (const type of ["mousedown", "click"]) {
      this.box.addEventListener(type, ({ target }) => {
        const id = target instanceof Element ? target.closest("button")?.dataset.id : undefined;
        if (id !== undefined) chosen(Number(id));
      });
    }
    document.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const hasOwnArrows = event.target instanceof Element && event.target.matches("select, canvas, [type=range], #card, #notes");
      if (!step || hasOwnArrows) return;
      event.preventDefault();
      const ids = this.rows().map((row) => Number(row.dataset.id));
      if (ids.length > 0) chosen(ids[clamp(ids.indexOf(this.selected?.id ?? NaN) + step, 0, ids.length - 1)]);
    });
  }

  /** @param {Item[]} findings */
  offerStates(findings) {
    const counts = Object.entries(STATE_FILTERS).map(([name, fits]) => ({ name, count: findings.filter(fits).length }));
    const present = [...counts, { name: "resolved", count: this.report.resolved.length }].filter(({ count }) => count > 0);
    this.controls.state.append(...present.map(({ name, count }) => new Option(`${name} (${count})`, name)));
    this.controls.state.hidden = present.length === 0;
    byId("copies-label", HTMLElement).hidden = findings.every((item) => item.finding?.copies === 1);
  }

  rows() {
    return [...this.box.querySelectorAll("button")];
  }

  /** @param {Item[]} items @param {Item | undefined} selected */
  show(items, selected) {
    const isSame = items === this.items && this.box.childElementCount > 0;
    Object.assign(this, { items, selected });
    // A copy that was picked in the view has no row yet.
    if (isSame && selected?.finding?.copies !== 0) this.markSelected(this.box.contains(document.activeElement));
    else this.fill();
  }

  fill() {
    const { report, items, controls } = this;
    const [words, state] = [controls.words.value.toLowerCase().split(/\s+/).filter(Boolean), controls.state.value];
    const hasWords = (/** @type {string[]} */ texts) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
    // Words may single out one copy.
    const isGrouped = !controls.copies.checked && words.length === 0;
    const matching = items.filter((item) => {
      const names = item.parts.map((part) => report.parts[part].name);
      const isHiddenCopy = isGrouped && item.finding?.copies === 0 && item !== this.selected;
      const texts = [item.kind, item.finding?.status ?? "", ...item.features, ...names];
      return !isHiddenCopy && (!state || STATE_FILTERS[state]?.(item)) && hasWords(texts);
    });
    const resolved = report.resolved.filter((pair) => ["", "resolved"].includes(state) && hasWords(["resolved", ...pair]));
    const rows = [
      ...matching.slice(0, MAX_ROWS).map((item) => this.row(item, isGrouped)),
      ...resolved.slice(0, MAX_ROWS).map(([was, ...names]) => element("div", "row", ...rowCells("good", "resolved", `was ${was}`, names))),
    ];
    const more = matching.length + resolved.length - rows.length;
    if (more > 0) rows.push(element("p", "hint", `${more} more. Filter to see them.`));
    if (rows.length === 0) rows.push(element("p", "hint", items.length > 0 ? "Nothing matches." : "Nothing to report."));
    const hadFocus = this.box.contains(document.activeElement);
    this.box.replaceChildren(...rows);
    this.markSelected(hadFocus);
  }

  /** @param {Item} item @param {boolean} isGrouped */
  row(item, isGrouped) {
    const { status = this.report.kind === "deviation" ? item.kind : "", copies = 1 } = item.finding ?? {};
    // Failing gaps and touching that passes are the rule, and need no word.
    const isPlain = status === "fails" || (status === "passes" && item.kind === "touching");
    const remarks = [isPlain ? "" : status, isGrouped && copies > 1 ? `${copies} copies` : ""].filter(Boolean).join(", ");
    const row = element("button", "row", ...rowCells(item.tone, itemText(item, this.report.unit), remarks, sideNames(this.report, item)));
    if (this.report.frames.length > 1) row.style.borderLeftColor = idColour(item.id);
    row.dataset.id = String(item.id);
    return row;
  }

  /** The list is one stop of the Tab key, and the arrows move within it. @param {boolean} takesFocus */
  markSelected(takesFocus) {
    const rows = this.rows();
    const current = rows.find((row) => Number(row.dataset.id) === this.selected?.id);
    for (const row of rows) Object.assign(row, { ariaPressed: String(row === current), tabIndex: row === (current ?? rows[0]) ? 0 : -1 });
    if (takesFocus) (current ?? rows[0])?.focus({ preventScroll: true });
  }

  reveal() {
    this.box.querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  }
}

/** @type {(report: Report, item: Item) => HTMLElement[]} */
export function cardRows(report, item) {
  const numbers = (/** @type {Vec} */ point) => point.map((value) => Number(value.toPrecision(7))).join(", ");
  const side = (/** @type {number} */ k) => [report.parts[item.parts[k]].name, item.features[k]].filter(Boolean).join(", ");
  const { thickness = null, status = "", facts = [] } = item.finding ?? {};
  const state = [item.kind, status].filter(Boolean).join(", ");
  const size = thickness === null ? ["Gap", `${Number(item.gap.toPrecision(9))} ${report.unit}`] : ["Thickness", lengthText(thickness, report.unit)];
  return [
    [size[0], `${size[1]} (${state})`],
    ...facts,
    ["A", side(0)],
    ...(thickness === null ? [["at", numbers(item.a)]] : []),
    ["B", side(1)],
    ["at", numbers(item.b)],
  ].flatMap(([name, value]) => [element("dt", name.length === 1 ? name.toLowerCase() : "", name), element("dd", "", value)]);
}
