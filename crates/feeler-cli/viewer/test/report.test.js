// Opens reports in headless Chromium and uses them. FEELER names the binary and CHROMIUM the browser. Screenshots are
// kept in the folder that SCREENSHOTS names, if any.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
/** @import {Page} from "playwright-core" */

const inCrate = (/** @type {string} */ path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const binary = process.env.FEELER ?? inCrate("../../target/debug/feeler");
const assembly = inCrate("tests/data/bearing-unit.step");
const DESKTOP = { viewport: { width: 1200, height: 700 } };
const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
const folder = mkdtempSync(join(tmpdir(), "feeler-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? process.env.PATH?.split(delimiter).map((bin) => join(bin, "chromium")).find(existsSync),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Writes a report, opens it and uses it. The page must not complain, nor ask for anything but itself.
 * @type {(args: string[], status: number, use: (page: Page) => Promise<void>, screen?: object) => Promise<void>}
 */
async function withReport(args, status, use, screen = DESKTOP) {
  const file = join(folder, "report.html");
  const run = spawnSync(binary, [...args, "--html", file], { encoding: "utf8" });
  assert.equal(run.status, status, run.stderr ?? String(run.error));
  const page = await browser.newPage({ ...screen, offline: true });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => (message.type() === "error" || /INVALID_/.test(message.text())) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("request", (request) => !request.isNavigationRequest() && complaints.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  assert.deepEqual(complaints, []);
  await use(page);
  assert.deepEqual(complaints, []);
  await page.close();
}

/**
 * The pixels of the shaded view alone, so that no label or control can stand in for a change in it.
 * @type {(page: Page, name?: string) => Promise<{shades: number[], covered: number}>}
 */
async function shadedView(page, name) {
  const view = await page.evaluate(() => new Promise((resolve) => {
    // The view can only be read in the frame that draws it, which this event asks for.
    document.getElementById("see-through")?.dispatchEvent(new Event("input"));
    requestAnimationFrame(() => {
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(200, 150).getContext("2d"));
      pen.drawImage(/** @type {HTMLCanvasElement} */ (document.getElementById("shaded")), 0, 0, 200, 150);
      const pixels = [...new Uint32Array(pen.getImageData(0, 0, 200, 150).data.buffer)];
      const covered = pixels.filter((pixel) => pixel >>> 24 === 255).length / pixels.length;
      resolve({ shades: pixels.map((pixel) => pixel & 255), covered });
    });
  }));
  if (name && process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  return view;
}

/** Whether more differs than the smoothing of edges explains. @type {(a: number[], b: number[]) => boolean} */
const differ = (a, b) => a.filter((shade, k) => Math.abs(shade - b[k]) > 16).length > 0.01 * a.length;

/** @type {(page: Page, action: () => Promise<unknown>, name?: string) => Promise<void>} */
async function assertChanges(page, action, name) {
  const before = await shadedView(page);
  await action();
  const now = await shadedView(page, name);
  assert.ok(differ(now.shades, before.shades), "the picture is as it was");
  assert.ok(now.covered > 0.03, `the parts cover ${now.covered} of the view`);
}

/** How many pixels of the close-up are near a colour. @type {(page: Page, colour: number[]) => Promise<number>} */
const closeUpPixels = (page, colour) => page.evaluate((wanted) => {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("close-up-picture"));
  const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? new Uint8ClampedArray();
  return data.filter((_, at) => at % 4 === 0 && wanted.every((value, k) => Math.abs(data[at + k] - value) < 8)).length;
}, colour);

test("a clearance report selects and frames a pair", () => withReport(["clearance", assembly, "--min", "0.5"], 1, async (page) => {
  assert.equal(await page.locator(".row").count(), 8);
  await page.getByText("Every copy").click();
  assert.equal(await page.locator(".row").count(), 28);
  const whole = await shadedView(page, "clearance");
  assert.ok(!differ((await shadedView(page)).shades, whole.shades), "the picture changes by itself");
  await assertChanges(page, () => page.locator(".row", { hasText: "0.02 mm" }).click(), "clearance-gap");
  assert.match(await page.locator("#card").innerText(), /0\.02 mm.*bush.*shaft/s);
  // The close-up shows the cuts of both parts, and between them the gap.
  for (const colour of [[140, 185, 241], [255, 202, 107], [0, 0, 0, 0]]) assert.ok((await closeUpPixels(page, colour)) > 1000, `${colour}`);
  await assertChanges(page, () => page.keyboard.press("ArrowUp"), "clearance-clash");
  assert.match(await page.locator("#card").innerText(), /Thickness\s+0\.01 mm \(overlapping.*Volume\s+2[34]\./s);
  // Even a press fit of 0.01 shows as a red band, which is larger than the red label.
  assert.ok((await closeUpPixels(page, [217, 45, 32])) > 2500);
  await assertChanges(page, () => page.getByText("Show all").click());
  await assertChanges(page, () => page.locator("#section").selectOption("y"), "clearance-section");
  await page.locator("#filter").fill("nut:2 touching");
  assert.equal(await page.locator(".row").count(), 2);
}));

test("the list is filtered by state", () => {
  const [accepted, changed] = [join(folder, "accepted.json"), join(folder, "changed.step")];
  spawnSync(binary, ["clearance", assembly, "--min", "0.5", "--save-accepted", accepted]);
  writeFileSync(accepted, readFileSync(accepted, "utf8").replaceAll('"note": ""', '"note": "<b>as drawn</b>"'));
  writeFileSync(changed, readFileSync(assembly, "utf8").replaceAll("20.01", "20.02").replaceAll("10.4", "10.6"));
  return withReport(["clearance", changed, "--min", "0.5", "--accepted", accepted], 1, async (page) => {
    await page.locator(".row").first().click();
    await shadedView(page, "accepted");
    assert.match(await page.locator("#card").innerText(), /worse.*0\.01 thick.*<b>as drawn<\/b>/s);
    for (const [state, count] of Object.entries({ worse: 1, accepted: 2, resolved: 1, touching: 4 })) {
      await page.locator("#state").selectOption(state);
      assert.equal(await page.locator(".row").count(), count, state);
    }
  });
});

const LIFT = ["clearance", assembly, "--min", "0", "--move", "shaft", "--slide", "0,0,30"];

test("a motion plays, and a pair is shown at its worst", () => withReport(LIFT, 1, async (page) => {
  assert.equal(await page.locator("#frame-text").innerText(), "0 mm: 0.4 mm");
  await assertChanges(page, () => page.locator("#frame").press("End"));
  assert.match(await page.locator("#frame-text").innerText(), /^30 mm/);
  await assertChanges(page, () => page.locator(".row").click(), "motion");
  assert.match(await page.locator("#frame-text").innerText(), /overlapping/);
  assert.match(await page.locator("#card").innerText(), /Thickness\s+(3|2\.9\d*) mm.*Fails from\s+1 mm/s);
  await page.getByText("Play").click();
  await page.waitForFunction(() => document.getElementById("frame-text")?.textContent?.startsWith("30 mm"));
}));

/** What a canvas shows once it has been drawn. @type {(page: Page, id: string) => Promise<string>} */
const picture = (page, id) => page.evaluate((name) => new Promise((resolve) => {
  requestAnimationFrame(() => resolve(/** @type {HTMLCanvasElement} */ (document.getElementById(name)).toDataURL()));
}), id);

test("a gap is inspected with the keyboard alone", () => withReport(["clearance", assembly, "--min", "0.5"], 1, async (page) => {
  const tabTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; presses < 12 && (await page.locator(`${selector}:focus`).count()) === 0; presses++) await page.keyboard.press("Tab");
    assert.equal(await page.locator(`${selector}:focus`).count(), 1, `Tab does not reach ${selector}`);
  };
  await tabTo(".row");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  assert.match(await page.locator(".row:focus").innerText(), /0\.02 mm/);
  await tabTo("#marks");
  for (const key of ["ArrowLeft", "Shift+ArrowUp", "+"]) await assertChanges(page, () => page.keyboard.press(key));
  assert.match(await page.locator("#card").innerText(), /0\.02 mm/);
  await tabTo("#zoom-in");
  const before = await picture(page, "close-up-picture");
  await page.keyboard.press("Enter");
  assert.notEqual(await picture(page, "close-up-picture"), before);
}));

test("a gap is inspected on a phone", () => withReport(["clearance", assembly, "--min", "0.5"], 1, async (page) => {
  await shadedView(page, "phone");
  await page.locator(".row").last().tap();
  await page.locator(".row", { hasText: "0.02 mm" }).tap();
  await shadedView(page, "phone-gap");
  // The row, its numbers and its close-up are all on the screen at once.
  for (const selector of ['.row[aria-pressed="true"]', "#card", "#close-up"]) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box && box.x >= 0 && box.y >= 0 && box.x + box.width <= 376 && box.y + box.height <= 668, selector);
  }
  await page.locator("#enlarge").tap();
  const before = await picture(page, "close-up-picture");
  await page.locator("#zoom-in").tap();
  assert.notEqual(await picture(page, "close-up-picture"), before);
  await shadedView(page, "phone-close-up");
  assert.ok((await closeUpPixels(page, [140, 185, 241])) > 10_000);
}, PHONE));

test("a motion plays on a phone", () => withReport(LIFT, 1, async (page) => {
  await page.getByText("Worst moment").tap();
  await shadedView(page, "phone-motion");
  assert.match(await page.locator("#frame-text").innerText(), /overlapping/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
}, PHONE));

test("a sweep report follows its slider and the mouse", () => withReport(["demo"], 0, async (page) => {
  await shadedView(page, "sweep");
  const worst = await page.locator("#frame-text").innerText();
  await assertChanges(page, () => page.locator("#frame").fill("102"), "sweep-moved");
  assert.equal(await page.locator("#frame-text").innerText(), "Frame 102: 0.3196 mm");
  await assertChanges(page, async () => {
    await page.mouse.move(600, 250);
    await page.mouse.down();
    await page.mouse.move(660, 270);
    await page.mouse.up();
  });
  await page.getByText("Worst frame").click();
  assert.equal(await page.locator("#frame-text").innerText(), worst);
  await page.getByText("Play").click();
  await page.waitForFunction((text) => document.getElementById("frame-text")?.textContent !== text, worst);
}));

test("a mesh is drawn against a solid", () => {
  const mesh = join(folder, "wedge.obj");
  writeFileSync(mesh, "v 0 0 0\nv 10 0 20\nv -10 10 20\nv -10 -10 20\nf 1 3 2\nf 1 4 3\nf 1 2 4\nf 2 3 4\n");
  return withReport(["contacts", assembly, mesh, "--pose-b", "3,1,60.25", "--max-distance", "1"], 0, async (page) => {
    assert.ok((await shadedView(page, "contacts")).covered > 0.03);
    assert.match(await page.locator("#card").innerText(), /0\.25 mm.*shaft.*wedge\.obj/s);
  });
});

test("names stay text", () => {
  const [file, name] = [join(folder, "named.step"), "<!--<script><img src=x onerror=document.body.remove()>"];
  writeFileSync(file, readFileSync(assembly, "utf8").replaceAll("'bush'", `'${name}'`));
  return withReport(["clearance", file, "--min", "0"], 1, async (page) => {
    assert.equal(await page.locator(".row .b").first().textContent(), name);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a scan is coloured by its deviation", () => {
  // An oval ring of points round the peg's wall, outside it along x and within it along y.
  const points = Array.from({ length: 20_000 }, (_, k) => [10.2 * Math.cos(k), 9.8 * Math.sin(k), 5 + k / 500].join(" "));
  writeFileSync(join(folder, "scan.xyz"), points.join("\n"));
  return withReport(["deviation", inCrate("demo/b.step"), join(folder, "scan.xyz"), "--tolerance", "0.15"], 1, async (page) => {
    assert.match(await page.locator(".legend").innerText(), /0.15 mm, inside/);
    // The shades are the red of each pixel: the part is grey, the inside blue and the outside red.
    const { shades } = await shadedView(page, "deviation");
    for (const red of [30, 205]) assert.ok(shades.filter((shade) => shade === red).length > 100, `few pixels have a red of ${red}`);
    await assertChanges(page, () => page.locator(".row", { hasText: "least" }).click(), "deviation-least");
    assert.match(await page.locator("#card").innerText(), /-0\.(2|19999)/);
  });
});
