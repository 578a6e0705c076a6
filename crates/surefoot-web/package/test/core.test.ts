/** The package with no engine, and its manual. The tests run in order, from before it is loaded. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as sf from "surefoot";
import { Vector3 } from "three";
import { near } from "./support.js";

const FLOOR = [-9, 0, -9, 9, 0, -9, 0, 0, 9];

test("loading is asked for, can fail, and can be tried again from the separate file", async () => {
  assert.throws(() => sf.mannequinData(), /await init\(\)/);
  assert.throws(() => new sf.MeshWorld(), /await init\(\)/);
  await assert.rejects(sf.init(new Uint8Array(8)), /could not load/);
  await sf.init(readFileSync(createRequire(import.meta.url).resolve("surefoot/surefoot.wasm")));
  assert.equal(sf.mannequinData().clips.length, 6);
});

test("a character of plain arrays stands on a mesh, though the module's memory grows", () => {
  const rig = new sf.Rig(sf.mannequinData());
  const world = new sf.MeshWorld().addMesh(7, FLOOR, [0, 1, 2]);
  const character = new sf.Character(rig, world).update(1 / 60);
  world.addMesh(8, new Float32Array(3e7), []).removeMesh(8);
  world.setTransform(7, { ...character.root, position: { x: 0, y: 0.2, z: 0 } });
  const hipsHeight = sf.JOINT_SIZE * rig.findJoint("Hips") + 1;
  character.teleport().update(1 / 60);
  near(character.adjusted[hipsHeight] - character.animated[hipsHeight], 0.2, 0.01);
  assert.ok(character.report.isPlanted(0) && !character.report.isPlanted(2));
  near(character.report.supportHeight, 0.2, 0.01);

  character.contacts = [1, 0];
  assert.deepEqual(
    [0, 1].map((leg) => character.update(0.1).report.isPlanted(leg)),
    [true, false],
  );
});

test("a rig file builds the same rig from the joints alone", () => {
  const { joints, ...rest } = sf.mannequinData();
  // An object loses the sign of a zero on its way back to text.
  const file = new sf.Rig({ joints, ...rest }).toJson().replace(/-0\.0\b/g, "0.0");
  for (const form of [file, JSON.parse(file), new Uint8Array(Buffer.from(`\ufeff${file}`, "utf16le")).buffer]) {
    assert.deepEqual(JSON.parse(new sf.Rig({ joints, file: form }).toJson()), JSON.parse(file));
  }
  const { name, velocity } = new sf.Rig({ joints, file }).clips[1];
  assert.ok(name === "walk" && velocity.z > 1);
  assert.equal(velocity.z, new sf.Rig({ joints, ...rest }).clips[1].velocity.z);
});

test("arrays that do not fit are refused by name", () => {
  const { joints } = sf.mannequinData();
  const skin = { positions: [0, 0, 0], joints: [999, 0, 0, 0], weights: [1, 0, 0, 0] };
  assert.throws(() => new sf.Rig({ joints, skin: [skin] }), /names joint 999/);
  assert.throws(() => new sf.Rig({ joints, skin: [{ ...skin, weights: [] }] }), /4 weights/);
  assert.throws(() => new sf.Rig({ joints: joints.slice(1) }), /parents before their children/);
  assert.throws(() => new sf.MeshWorld().addMesh(0, FLOOR, [0, 1, 3]), /triangle/);
  assert.throws(() => new sf.MeshWorld().addMesh(-1, FLOOR, [0, 1, 2]), /whole number/);
  assert.equal(new sf.Character(new sf.Rig({ joints: [] })).update(0.1).adjusted.length, 0);
});

test("the manual's first example climbs its step on the clip's steps, and the others run", async () => {
  // They are written from the manual when the tests start.
  const { character, update } = await import(String("./manual-first.js"));
  for (let frame = 0; frame < 200; frame++) {
    update(1 / 60);
    assert.ok(character.report.followsClip);
  }
  const heights = ["leftToes", "rightToes"].map((part) => character.getBone(part).getWorldPosition(new Vector3()).y);
  near(Math.min(...heights), 0.2 + 0.02, 0.01);
  (await import(String("./manual-all.js"))).update(1 / 60);
});

test("the package has its licences, and the notices of the crates in its module", () => {
  const read = (file: string) => readFileSync(`node_modules/surefoot/${file}`, "utf8");
  assert.match(read("LICENSE-APACHE"), /Apache License/);
  for (const file of ["LICENSE-MIT", "THIRD-PARTY.txt"]) assert.match(read(file), /Permission is hereby granted/);
  for (const name of ["serde_json", "wasm-bindgen"]) assert.ok(read("THIRD-PARTY.txt").includes(`\n${name} v`), name);
});
