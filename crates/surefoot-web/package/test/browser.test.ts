/** The installed package in headless Chromium, with no bundler. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { context } from "esbuild";
import { launch, open, writeCast } from "./browser.js";
import { assertClimbed, near, summary } from "./support.js";

const imports = {
  "@tweenjs/tween.js": "/node_modules/@tweenjs/tween.js/dist/tween.esm.js",
  "surefoot/three": "/node_modules/surefoot/dist/three/index.js",
  three: "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/",
};
writeFileSync(
  "index.html",
  `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`,
);
const cast = writeCast();
const [browser, faults] = [await launch(), [] as string[]];
const server = await context({
  entryPoints: ["test/page.ts"],
  bundle: true,
  packages: "external",
  format: "esm",
  outdir: ".",
});
after(() => Promise.all([browser.close(), server.dispose()]));
afterEach(() => assert.deepEqual(faults.splice(0), []));
const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: "." });
const page = await open(browser, `http://127.0.0.1:${port}/`, faults);
const script = await page.evaluateHandle<typeof import("./page.js")>("import('/page.js')");

for (const member of cast) {
  test(`${member.file} climbs stairs, and is measured as the command measures it`, async (context) => {
    const figures = await script.evaluate((script, { file, clip }) => script.climbFile(file, clip), member);
    context.diagnostic(summary(figures));
    assertClimbed(figures);
    const [ours, theirs] = [figures.rig, readFileSync(member.rigFile, "utf8")].map((text) => JSON.parse(text));
    assert.deepEqual(ours.humanoid, theirs.humanoid);
    const numbers = (rig: typeof ours) => JSON.stringify(rig.measured.feet.body.to_model).match(/-?\d[\d.e-]*/g) ?? [];
    numbers(theirs).forEach((number, at) => {
      near(Number(numbers(ours)[at]), Number(number), 1e-3);
    });
  });

  test(`${member.file} climbs stairs with the command's rig file, unchanged`, async (context) => {
    const figures = await script.evaluate(
      (script, { file, clip, rigFile }) => script.climbFile(file, clip, rigFile),
      member,
    );
    context.diagnostic(summary(figures));
    assertClimbed(figures);
    assert.deepEqual(figures.warnings, []);
    const [ours, theirs] = [figures.rig, readFileSync(member.rigFile, "utf8")].map((text) => JSON.parse(text));
    assert.deepEqual(ours, theirs);
  });

  test(`a tween.js tween of Hx nods the head of ${member.file}`, async () => {
    const pitches = await script.evaluate((script, { file }) => script.nod(file), member);
    pitches.forEach((pitch, at) => {
      near(pitch, 0.25 * at, 0.02);
    });
  });
}

interface Call {
  callFrame: { functionName: string; url: string };
  selfSize: number;
  children: Call[];
}

/** The bytes that were allocated in the package or in anything that it called, by function. */
function blame({ callFrame, selfSize, children }: Call, isInside = false): [string, number][] {
  const counts = isInside || callFrame.url.includes("/surefoot/");
  const own: [string, number][] = counts && selfSize > 0 ? [[callFrame.functionName, selfSize]] : [];
  return [...own, ...children.flatMap((child) => blame(child, counts))];
}

test("frames allocate nothing on the JavaScript heap", async (context) => {
  const run = await script.evaluateHandle((script) => script.game());
  const session = await page.context().newCDPSession(page);
  const measure = async (frames: number) => {
    const collected = { includeObjectsCollectedByMinorGC: true, includeObjectsCollectedByMajorGC: true };
    await session.send("HeapProfiler.startSampling", { samplingInterval: 256, ...collected });
    await run.evaluate((run, frames) => run(frames), frames);
    const found = blame((await session.send("HeapProfiler.stopSampling")).profile.head);
    return { found, bytes: found.reduce((sum, [, size]) => sum + size, 0) / frames };
  };
  // Until a function has been optimised, the engine boxes each fraction that it touches. That shows that this can see.
  let last = await measure(10);
  assert.ok(last.bytes > 100);
  let frames = 0;
  for (; frames < 60_000 && last.bytes >= 1; frames += 3000) last = await measure(3000);
  context.diagnostic(`${last.bytes.toFixed(2)} bytes a frame of five updates, by frame ${frames}`);
  // The smallest object is 12 bytes, so nothing that is made on each frame can pass.
  assert.ok(last.bytes < 1, last.found.join("\n"));
});
