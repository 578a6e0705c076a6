/** The ways in which a game uses an `AnimationMixer`. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Character, createMannequin, init } from "surefoot/three";
import * as THREE from "three";
import { climb } from "./meter.js";
import { Actor, assertClimbed, DT, near, slab } from "./support.js";

before(() => init());

const tenths = ({ clipWeights }: Character) => [...clipWeights.slice(0, 3)].map((weight) => Math.round(10 * weight));

for (const use of ["is given", "is not given", "drives a group"]) {
  test(`actions that start, fade and stop never take in the adjustments, if the mixer ${use}`, () => {
    const [model, twin] = [createMannequin(), createMannequin()];
    const root = use === "drives a group" ? new THREE.AnimationObjectGroup(model) : model;
    const mixers = [new THREE.AnimationMixer(root), new THREE.AnimationMixer(twin)];
    const character = new Character(model, { mixer: use === "is not given" ? null : mixers[0], ground: slab(0.15) });
    character.setTarget("gaze", { x: 2, y: 1, z: 2 }).set("gaze.weight", 0.5);
    const bones = character.bones.map((bone) => twin.getObjectByName(bone.name) ?? assert.fail());
    for (let frame = 0; frame < 240; frame++) {
      for (const mixer of mixers) {
        if (frame % 30 === 10)
          mixer
            .clipAction(twin.animations[Math.floor(frame / 30) % 4])
            .reset()
            .fadeIn(0.2)
            .play();
        if (frame % 30 === 0) mixer.stopAllAction();
        mixer.update(DT);
      }
      const expected = bones.flatMap((bone) => [...bone.position, ...bone.quaternion, ...bone.scale]);
      const { animated } = character.update(DT);
      assert.ok(
        expected.every((number, at) => Math.fround(number) === animated[at]),
        `in frame ${frame}`,
      );
    }
  });
}

test("one mixer for a whole scene is read for each character's own actions", () => {
  const models = [createMannequin(), createMannequin()];
  const mixer = new THREE.AnimationMixer(new THREE.Scene().add(...models));
  const { animations } = models[0];
  const characters = models.map((model) => new Character(model, { mixer, animations, ground: slab() }));
  // With no root of its own, it moves the first bones that have its tracks' names.
  mixer.clipAction(animations[1]).play();
  mixer.clipAction(animations[2], models[1]).play();
  mixer.update(DT);
  assert.deepEqual(
    characters.map((character) => tenths(character.update(DT))),
    [
      [0, 10, 0],
      [0, 0, 10],
    ],
  );
});

test("an action on an object inside the model is read, as is one on a skinned mesh by its bones", () => {
  const inner = createMannequin();
  const { animations } = inner;
  const mesh = inner.getObjectByProperty("isSkinnedMesh", true) ?? assert.fail();
  const byBones = animations[1].clone();
  for (const track of byBones.tracks) track.name = track.name.replace(/^(\w+)/, ".bones[$1]");
  const actor = new Actor(
    undefined,
    { animations: [animations[1], byBones], ground: slab() },
    new THREE.Group().add(inner),
  );
  near(actor.character.rig.clips[1].velocity.z, actor.character.rig.clips[0].velocity.z, 1e-6);
  actor.mixer.clipAction(animations[1], inner).play();
  assert.deepEqual(tenths(actor.run(5, 1.2).character), [10, 0]);
  actor.mixer.stopAllAction().clipAction(byBones, mesh).play();
  assert.deepEqual(tenths(actor.run(5, 1.2).character), [0, 10]);
  assert.ok(actor.character.report.followsClip);
});

test("a clip that the rig was not given takes its share of the legs, however much the others weigh", () => {
  const actor = new Actor("walk", { ground: slab() });
  actor.mixer.clipAction(actor.model.animations[2].clone()).setEffectiveWeight(9).play();
  assert.deepEqual(tenths(actor.run(5, 3).character), [0, 1, 0]);
  assert.equal(actor.character.report.followsClip, false);
});

for (const isKnown of [false, true]) {
  test(`the recipe's upper-body layer leaves the steps alone, if the rig ${isKnown ? "has" : "lacks"} its clip`, async () => {
    // It is written from the manual when the tests start.
    const { playUpperBody } = await import(String("./recipes/layer.js"));
    const [model, runner] = [createMannequin(), new Actor("run")];
    const prepare = (character: Character) => {
      const action = playUpperBody(character, character.mixer, model.animations[2]);
      if (isKnown) character.rig.addAnimation(action.getClip());
    };
    const figures = climb(model, { clip: "walk", prepare });
    assertClimbed(figures);
    near(figures.slide, climb(createMannequin(), { clip: "walk" }).slide, 1);
    const elbow = model.getObjectByName("leftLowerArm") ?? assert.fail();
    near(elbow.quaternion.angleTo(runner.run(1).bone("leftLowerArm").quaternion), 0, 0.4);
  });
}
