/**
 * `cargo xtask pictures web`: a picture of the playground.
 * Arguments: the seconds to run for, a selector for each control to click first, and then `-o FILE`.
 */

import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { servePlayground } from "../playground/serve.js";
import { CLOCK, launch, open, SKIP_DRAWING } from "../test/browser.js";

const FRAME_RATE = 60;

const { values, positionals } = parseArgs({ options: { out: { type: "string", short: "o" } }, allowPositionals: true });
const [seconds, ...controls] = positionals;
assert.ok(values.out, "name the picture with -o");

const [browser, server] = [await launch(), await servePlayground("../../../target/web/playground", 0)];
try {
  const faults: string[] = [];
  const page = await open(browser, server.url, faults, CLOCK + SKIP_DRAWING);
  await page.locator("#status", { hasText: "mannequin" }).waitFor();
  for (const control of controls) await page.dispatchEvent(control, "click");
  await page.evaluate(`for (let left = ${Math.round(Number(seconds) * FRAME_RATE)}; left > 0; left--) {
    window.isDrawing = left === 1;
    nextFrame(1000 / ${FRAME_RATE});
  }`);
  assert.deepEqual(faults, []);
  await page.screenshot({ path: values.out, animations: "disabled" });
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
