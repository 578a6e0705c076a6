/** One character's clips on another. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as sf from "surefoot/three";
import * as THREE from "three";
import { climb } from "./meter.js";
import { assertClimbed, near } from "./support.js";

before(() => sf.init());

test("a small character's walk takes a large one up stairs", () => {
  const [model, source] = [sf.createMannequin(), sf.createMannequin(0.9)];
  model.animations = sf.retargetClips(model, source, source.animations);
  near(model.animations[1].duration, source.animations[1].duration, 1e-5);
  assertClimbed(climb(model, { clip: "walk" }));
});

test("what is no humanoid says so", () => {
  const [model, stick] = [sf.createMannequin(), new THREE.Group().add(new THREE.Bone())];
  assert.throws(() => sf.retargetClips(stick, model, model.animations), /only a humanoid/);
});
