/** The playground, bundled from the installed package and used as a visitor would. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { servePlayground } from "../playground/serve.js";
import { CLOCK, launch, open, PATIENCE, writeMannequin } from "./browser.js";

const [browser, server, faults] = [await launch(), await servePlayground("served", 0), [] as string[]];
after(() => Promise.all([browser.close(), server.stop()]));
afterEach(() => assert.deepEqual(faults.splice(0), []));
const page = await open(browser, server.url, faults, CLOCK);

async function says(id: string, text: string): Promise<void> {
  for (const end = Date.now() + PATIENCE; Date.now() < end && !(await page.textContent(id))?.includes(text); ) {
    assert.deepEqual(faults, []);
    await page.evaluate("nextFrame(50)");
    await setTimeout(100);
  }
  assert.match((await page.textContent(id)) ?? "", new RegExp(text));
}

const choose = (name: string, text: string) =>
  page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(text) });

async function savedPose(): Promise<{ offset: number[]; pins: string[]; parts: Record<string, number[]> }> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.dispatchEvent("#save", "click")]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

test("it loads, and walks on the clip's steps with IK on and off", async () => {
  await page.locator("#status", { hasText: "mannequin" }).waitFor();
  await says("#status", "mannequin · Steps from the clip");
  await page.keyboard.press("Space");
  await says("#status", "IK off");
  await page.keyboard.press("Space");
  await page.keyboard.press("w");
  assert.equal(await page.isChecked("#tour"), false);
});

test("it opens a door, picks up a ball and aims a rifle", async () => {
  for (const [key, deed] of [
    ["e", "opening"],
    ["q", "carrying"],
    ["r", "aiming"],
  ]) {
    await page.keyboard.press(key);
    await says("#status", deed);
  }
  for (const key of "xhc") await page.keyboard.press(key);
  assert.equal(await page.isHidden("#message"), true);
});

test("a dropped .glb walks, and files that cannot be used say why", async () => {
  writeMannequin("dropped.glb");
  const dataTransfer = await page.evaluateHandle(
    (base64) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], "dropped.glb"));
      return transfer;
    },
    readFileSync("dropped.glb", "base64"),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.dispatchEvent("#tour", "click");
  await says("#status", "dropped.glb · Steps from the clip");
  await choose("notes.glb", "hello");
  await says("#message", "notes.glb is not a .glb file");
  await choose("rig.json", '{"gaze": {"aimer": "haed"}}');
  await says("#message", 'no joint "haed"');
});

test("the hips are dragged on pinned feet, and the pose is saved and undone", async () => {
  await page.dispatchEvent("#mannequin", "click");
  await page.dispatchEvent("#pose", "click");
  await says("#status", "saved pose");
  const before = await savedPose();
  // The camera looks at the hips, in the middle of what the panel leaves free.
  await page.mouse.move(700, 340);
  await page.mouse.down();
  await page.mouse.move(700, 400);
  await page.mouse.up();
  const dragged = await savedPose();
  assert.ok(dragged.offset[1] < before.offset[1] - 0.15, `${dragged.offset}`);
  assert.deepEqual(dragged.pins, ["leftFoot", "rightFoot"]);
  await page.dispatchEvent("#undo", "click");
  assert.ok(Math.abs((await savedPose()).offset[1] - before.offset[1]) < 1e-4);
});
