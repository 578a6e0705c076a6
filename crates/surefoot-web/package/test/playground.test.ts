/** The playground, bundled from the installed package and used as a visitor would. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { asVrm1, editGlb, given, mannequinFile } from "./files.js";
import { hold, near } from "./support.js";
import { type PoseFile, Visitor } from "./visitor.js";

const visitor = await Visitor.arrive();
const { page, playground } = visitor;
const mannequin = mannequinFile();

function assertSamePose(actual: PoseFile, expected: PoseFile): void {
  assert.deepEqual([actual.pins, Object.keys(actual.parts)], [expected.pins, Object.keys(expected.parts)]);
  const [ours, theirs] = [actual, expected].map(({ offset, parts }) => [offset, ...Object.values(parts)].flat());
  for (const [at, number] of theirs.entries()) near(ours[at], number, 1e-4);
}

async function dragHips(down: number): Promise<void> {
  const [x, y] = await visitor.pixelOf("hips");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y + down);
  await page.mouse.up();
}

test("Space switches IK whatever was clicked last, but works a control that was reached by Tab", async () => {
  await visitor.wait(0.5);
  assert.match(await visitor.status(), /mannequin · Steps from the clip/);
  for (const control of ["h1", "#gaze", "#hit", "#walk", "#gaze"]) {
    await visitor.click(control);
    await page.keyboard.press("Space");
    assert.match(await visitor.status(), /IK off/, control);
    await page.keyboard.press("Space");
    assert.match(await visitor.status(), /Steps from the clip/, control);
  }
  await visitor.click("#tour");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.deepEqual([await page.isChecked("#run"), await page.isChecked("#ik")], [true, true]);
  await visitor.click("#run");
});

test("it opens a door, picks up a ball and aims a rifle", async () => {
  await visitor.standAt(-6, 0);
  for (const [key, deed] of Object.entries({ e: "opening", q: "carrying", r: "aiming" })) {
    await page.keyboard.press(key);
    await visitor.wait(1.5);
    assert.match(await visitor.status(), new RegExp(deed));
  }
  for (const key of "xhccr") await page.keyboard.press(key);
  assert.equal(await page.textContent("#message-text"), "");
});

test("it runs, and jumps onto a ledge that stops a walk", async () => {
  await visitor.standAt(-6, 0);
  await visitor.hold(["Shift", "w"], 2);
  assert.ok((await visitor.position())[2] > 5);
  await visitor.standAt(-2, -9);
  await visitor.hold(["w"], 2);
  near((await visitor.position())[2], -8.3, 0.01);
  await visitor.hold(["w", "f"], 1);
  near((await visitor.position())[1], 0.52, 1e-3);
});

test("Follow the path leads back from beside the stairs", async () => {
  await visitor.standAt(-4.6, 1.2);
  await visitor.hold(["a"], 1);
  await visitor.click("#tour");
  await visitor.wait(9);
  near((await visitor.position())[1], 0.96, 1e-3);
});

const steered = new Map([
  ["the mannequin", mannequin],
  ...given("steer").map(({ file }) => [basename(file), file] as const),
]);
for (const [name, file] of steered) {
  test(`${name} is steered round tight circles and along a wall, with no foot in the level and no sag`, async () => {
    await visitor.choose(basename(file), readFileSync(file));
    assert.ok((await visitor.status()).startsWith(basename(file)));
    const circle = async (held: string[], keys: string) => {
      for (const key of keys.repeat(3)) await visitor.hold([...held, key], 0.25);
    };
    const courses: [string, number, number, () => Promise<void>][] = [
      ["walking circles", -8, -3, () => circle([], "wasd").then(() => circle([], "sawd"))],
      ["running circles", -8, -3, () => circle(["Shift"], "wdsa")],
      // Into the wall at a slant, along it into its corner, and back at a run.
      ["the wall", 6.2, -0.5, () => visitor.hold(["w", "a"], 8).then(() => visitor.hold(["Shift", "s", "a"], 2))],
    ];
    for (const [course, x, z, steer] of courses) {
      await visitor.standAt(x, z);
      const take = await playground.evaluateHandle(({ figure }, { Take }) => new Take(figure.character), visitor.takes);
      await take.evaluate((take) => void Object.assign(window, { afterFrame: take.record.bind(take) }));
      await steer();
      await visitor.wait(0.5);
      const { sink, sag, furthest } = await page.evaluate(
        ([take, { level }, { boxesOf }]) => {
          Object.assign(window, { afterFrame: null });
          const boxes = boxesOf(level.props);
          const floor = boxes[0].clone().setFromArray([-99, -9, -99, 99, 0, 99]);
          const furthest = take.unit * Math.max(...take.frames.map(({ root }) => root.x));
          return { sink: take.sink([floor, ...boxes]), sag: take.sag(), furthest };
        },
        [take, playground, visitor.takes] as const,
      );
      if (course === "the wall") near(furthest, 6.7, 0.01);
      hold(`${name}, ${course}: sink`, sink, 20);
      hold(`${name}, ${course}: sag`, sag, 80);
    }
  });
}

test("a dropped .glb or .vrm with no clips walks on the mannequin's", async () => {
  const bare = editGlb(mannequin, (document) => Object.assign(document, { animations: undefined }));
  const vrms = given("vrm").map(({ file }) => [basename(file), readFileSync(file)] as const);
  for (const [name, bytes] of [["bare.glb", bare], ["springy.vrm", asVrm1(mannequin)], ...vrms] as const) {
    const dataTransfer = await page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
        return transfer;
      },
      [name, bytes.toString("base64")],
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });
    while (!(await visitor.status()).includes(name)) assert.doesNotMatch(await page.innerText("#message"), /Could not/);
    await visitor.standAt(-6, 0);
    await visitor.hold(["w"], 2);
    assert.match(await visitor.status(), /Steps from the clip/);
    assert.ok((await visitor.position())[2] > 1, name);
  }
});

test("a humanoid with no knees opens, though it can borrow nothing", async () => {
  const stiff = editGlb(mannequin, (document) => {
    for (const node of document.nodes) if (node.name.endsWith("UpperLeg")) node.children = [];
    Object.assign(document, {
      animations: [],
      skins: [],
      nodes: document.nodes.map((node) => ({ ...node, skin: undefined })),
    });
  });
  assert.match(await visitor.choose("stiff.glb", stiff), /stiff.glb: it has no clip that walks/);
});

test("a file that is refused is named, with why, and changes nothing; the message can be closed", async () => {
  const glb = readFileSync(mannequin);
  await visitor.choose("mannequin.glb", glb);
  const refusals: [string, string | Buffer, RegExp][] = [
    ["<b>notes.glb", "hello", /not a \.glb/],
    ["half.glb", glb.subarray(0, glb.length >> 1), /cut short/],
    ["stub.glb", glb.subarray(0, 9), /cut short/],
    ["rig.json", '{"gaze": {"aimer": "haed"}}', /no joint "haed"/],
    ["pose.json", '{"parts": {"haed": [0, 0, 0]}}', /"haed"/],
    ["package.json", '{"name": "game", "private": true}', /line 1/],
  ];
  for (const [name, contents, why] of refusals) {
    const message = await visitor.choose(name, contents);
    assert.ok(message.startsWith(`Could not open ${name}: `) && why.test(message), message);
    assert.match(await visitor.status(), /mannequin.glb · Standing/);
    await visitor.click("#close");
    assert.equal(await page.isHidden("#message"), true);
  }
});

test("a click on a dot is no edit, and a drag on pinned feet is one", async () => {
  await visitor.click("#pose");
  const before = await visitor.save();
  await dragHips(0);
  await dragHips(2);
  assert.equal(await page.isDisabled("#undo"), true);
  await dragHips(60);
  const dragged = await visitor.save();
  assert.ok(dragged.offset[1] < before.offset[1] - 0.15, `${dragged.offset}`);
  assert.deepEqual(dragged.pins, ["leftFoot", "rightFoot"]);
  await visitor.click("#undo");
  assertSamePose(await visitor.save(), before);
  assert.equal(await page.isDisabled("#undo"), true);
});

test("a pose in the air reopens as it was saved, and outlives other files with its history", async () => {
  const standing = await visitor.save();
  for (const pin of ["#leftFoot", "#rightFoot"]) await visitor.click(pin);
  await dragHips(-110);
  const flying = await visitor.save();
  assert.ok(flying.offset[1] > standing.offset[1] + 0.3);
  await visitor.click("button:text-is('Kick')");
  const kick = await visitor.save();
  await visitor.choose("pose.json", JSON.stringify(flying));
  assertSamePose(await visitor.save(), flying);

  const stick = editGlb(mannequin, (document) => {
    Object.assign(document, { nodes: [{ name: "stick" }], scenes: [{ nodes: [0] }], skins: [], animations: [] });
  });
  await visitor.choose("rig.json", '{"gaze": {"max_yaw": 1}}');
  await visitor.choose("stick.glb", stick);
  assert.match(await visitor.choose("pose.json", JSON.stringify(flying)), /pose.json: only a humanoid/);
  await visitor.choose("mannequin.glb", readFileSync(mannequin));
  await visitor.click("#pose");
  assertSamePose(await visitor.save(), flying);
  await visitor.click("#undo");
  assertSamePose(await visitor.save(), kick);
});

test("on a phone a thumb steers, and the panel hides none of the character", async () => {
  const phone = await Visitor.arrive({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });
  const assertSeen = async () => {
    const panel = (await phone.page.locator("#panel").boundingBox()) ?? assert.fail();
    for (const part of ["head", "leftToes", "rightToes"] as const) {
      const [x, y] = await phone.pixelOf(part);
      assert.ok(x > 0 && x < 375 && y > 40 && y < panel.y - 20, `${part} is at ${x}, ${y}`);
    }
  };
  await phone.standAt(-6, 0);
  const [[x, y], session] = [await phone.centreOf("#stick"), await phone.page.context().newCDPSession(phone.page)];
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y: y - 35 }] });
  await phone.wait(2);
  await assertSeen();
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await phone.wait(1);
  const stopped = await phone.position();
  await phone.wait(1);
  assert.ok(stopped[2] > 2, `${stopped}`);
  assert.deepEqual(await phone.position(), stopped);
  await phone.click("#pose");
  await assertSeen();
});
