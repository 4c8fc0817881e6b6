// The list of contacts or pairs, and the card with the numbers of the selected one.

import { gapText, idColour } from "./data.js";
import { element } from "./dom.js";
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

/** @type {(report: Report, items: Item[], selected: Item | undefined, filter: string) => HTMLElement[]} */
export function listRows(report, items, selected, filter) {
  const words = filter.toLowerCase().split(/\s+/);
  const matching = items.filter((item) => {
    const text = [item.kind, ...item.features, ...item.parts.map((part) => report.parts[part].name)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const rows = matching.slice(0, MAX_ROWS).map((item) => {
    const [a, b] = sideNames(report, item);
    const row = element("button", "row",
      element("span", `gap ${item.tone}`, gapText(item.kind, item.gap, report.unit)),
      element("span", "names", element("span", "a", a), element("span", "b", b)));
    if (report.kind === "sweep") row.style.borderLeftColor = idColour(item.id);
    row.dataset.id = String(item.id);
    row.ariaPressed = String(item === selected);
    return row;
  });
  if (matching.length > MAX_ROWS) rows.push(element("p", "hint", `${matching.length - MAX_ROWS} more. Filter to see them.`));
  if (matching.length === 0) rows.push(element("p", "hint", items.length > 0 ? "Nothing matches." : "Nothing to report."));
  return rows;
}

/** @type {(report: Report, item: Item) => HTMLElement[]} */
export function cardRows(report, item) {
  const numbers = (/** @type {Vec} */ point) => point.map((value) => Number(value.toPrecision(7))).join(", ");
  const side = (/** @type {number} */ k) => [report.parts[item.parts[k]].name, item.features[k]].filter(Boolean).join(", ");
  return [
    ["Gap", `${Number(item.gap.toPrecision(9))} ${report.unit} (${item.kind})`],
    ["A", side(0)],
    ["at", numbers(item.a)],
    ["B", side(1)],
    ["at", numbers(item.b)],
  ].flatMap(([name, value]) => [element("dt", name.length === 1 ? name.toLowerCase() : "", name), element("dd", "", value)]);
}
