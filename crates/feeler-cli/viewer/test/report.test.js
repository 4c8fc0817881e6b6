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
const folder = mkdtempSync(join(tmpdir(), "feeler-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? process.env.PATH?.split(delimiter).map((bin) => join(bin, "chromium")).find(existsSync),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Writes a report, opens it and uses it. The page must not complain, nor ask for anything but itself.
 * @type {(args: string[], status: number, use: (page: Page) => Promise<void>) => Promise<void>}
 */
async function withReport(args, status, use) {
  const file = join(folder, "report.html");
  const run = spawnSync(binary, [...args, "--html", file], { encoding: "utf8" });
  assert.equal(run.status, status, run.stderr ?? String(run.error));
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 }, offline: true });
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
  assert.equal(await page.locator(".row").count(), 28);
  const whole = await shadedView(page, "clearance");
  assert.ok(!differ((await shadedView(page)).shades, whole.shades), "the picture changes by itself");
  await assertChanges(page, () => page.locator(".row", { hasText: "0.02 mm" }).click(), "clearance-gap");
  assert.match(await page.locator("#card").innerText(), /0\.02 mm.*bush.*shaft/s);
  // The close-up shows the cuts of both parts, and between them the gap.
  for (const colour of [[140, 185, 241], [255, 202, 107], [0, 0, 0, 0]]) assert.ok((await closeUpPixels(page, colour)) > 1000, `${colour}`);
  await assertChanges(page, () => page.keyboard.press("ArrowUp"), "clearance-clash");
  assert.match(await page.locator("#card").innerText(), /overlapping/);
  // Even a press fit of 0.01 shows as a red band, which is larger than the red label.
  assert.ok((await closeUpPixels(page, [217, 45, 32])) > 2500);
  await assertChanges(page, () => page.getByText("Show all").click());
  await assertChanges(page, () => page.locator("#section").selectOption("y"), "clearance-section");
  await page.locator("#filter").fill("nut:2 touching");
  assert.equal(await page.locator(".row").count(), 2);
}));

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
