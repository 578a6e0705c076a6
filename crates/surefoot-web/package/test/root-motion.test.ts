/** Clips as they come, root motion and warping, through three.js. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Character, createMannequin, init } from "surefoot/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { given, loadModel } from "./files.js";
import { Actor, DT, hold, near, slab } from "./support.js";

before(() => init());

function playOnce(actor: Actor, name: string): THREE.AnimationAction {
  const action = actor.mixer.clipAction(actor.model.animations.find((clip) => clip.name === name) ?? assert.fail(name));
  action.clampWhenFinished = true;
  return action.setLoop(THREE.LoopOnce, 1).play();
}

/** The furthest that a foot gets from where the clip alone has it, and how far the model moves. */
function lunge(model: THREE.Object3D, name: string, rootMotion: boolean): { astray: number; moved: number } {
  const twin = new Actor(
    undefined,
    { parameters: { "feet.weight": 0 } },
    Object.assign(clone(model), { animations: model.animations }),
  );
  const actor = new Actor(undefined, { ground: slab(), rootMotion }, model);
  const [action] = [actor, twin].map((each) => playOnce(each, name));
  let furthest = 0;
  for (let time = 0; time < action.getClip().duration + 0.3; time += DT) {
    for (const each of [actor, twin]) each.run(1);
    for (const foot of ["leftFoot", "rightFoot"] as const)
      furthest = Math.max(furthest, actor.at(foot).distanceTo(twin.at(foot)));
  }
  return { astray: furthest, moved: model.position.length() };
}

const lunges: [string, () => Promise<THREE.Object3D>][] = [["lunge", async () => createMannequin()]];
for (const { file, clip } of given("lunge")) lunges.push([clip, () => loadModel(file)]);

for (const [name, load] of lunges) {
  test(`${name} keeps its feet as authored, with its root motion taken or left in the pose`, async () => {
    const [taken, left] = [lunge(await load(), name, true), lunge(await load(), name, false)];
    assert.ok(taken.moved > 0.8 && left.moved === 0);
    near(taken.astray, left.astray, 0.001);
    hold(`${name}: astray`, 1000 * taken.astray, 50);
  });
}

test("a fist is warped to a target that moves, under a parent that is turned and scaled", () => {
  const actor = new Actor(undefined, { ground: slab(), rootMotion: true });
  const parent = new THREE.Group().add(actor.model).rotateY(Math.PI / 2);
  parent.scale.setScalar(2);
  const target = new THREE.Vector3(2.2, 0, 0.8);
  actor.character.warp("lunge", target, { span: [0, 0.6], joint: "rightHand", height: false });
  playOnce(actor, "lunge");
  for (let frame = 0; frame < 36; frame++) {
    target.x += 0.003;
    actor.run(1);
  }
  near(actor.at("rightHand").setY(0).distanceTo(target), 0, 0.02);
  assert.equal(actor.run(1).character.report.warp, "arrived");
  assert.throws(() => actor.character.warp("walk", target), /these have it: lunge, mantle/);
});

test("a controller that holds the root back is told that the target was not reached", () => {
  const model = createMannequin();
  const actor = new Actor(
    undefined,
    { rootMotion: ({ translation }) => model.position.setZ(Math.min(model.position.z + translation.z, 0.4)) },
    model,
  );
  actor.character.warp("lunge", { x: 0, y: 0, z: 1 });
  playOnce(actor, "lunge");
  assert.equal(actor.run(110).character.report.warp, "tooFar");
  near(model.position.z, 0.4, 1e-6);
});

test("a clip that is added later, or plays to and fro, is followed", () => {
  const model = createMannequin();
  const mixer = new THREE.AnimationMixer(model);
  const character = new Character(model, { mixer, animations: [], ground: slab() });
  const walk = model.animations[1].clone();
  assert.equal(character.rig.addAnimation(walk), 0);
  mixer.clipAction(walk).setLoop(THREE.LoopPingPong, Number.POSITIVE_INFINITY).play();
  for (let frame = 1; frame < 120; frame++) {
    const time = frame * DT;
    model.position.z = 1.2 * (walk.duration - Math.abs(time - walk.duration));
    mixer.update(DT);
    character.update(DT);
    near(character.clipTimes[0], model.position.z / 1.2, 1e-3);
  }
  assert.ok(character.report.followsClip);
});
