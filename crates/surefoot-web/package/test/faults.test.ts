/** What goes wrong when IK meets an engine. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Character, createMannequin, Ground, Hit, init, Ray, Rig } from "surefoot/three";
import * as THREE from "three";
import { climb } from "./meter.js";
import { Actor, assertClimbed, DT, near, slab } from "./support.js";

before(() => init());

const ANKLE = 0.08;

test("the meter catches a climb with the feet off", () => {
  const figures = climb(createMannequin(), { clip: "walk", prepare: (character) => character.set("feet.weight", 0) });
  assert.ok(figures.sink > 50, `${figures.sink}`);
});

test("a model that is scaled or mirrored climbs as well", () => {
  for (const scale of [
    [0.01, 0.01, 0.01],
    [100, 100, 100],
    [-1, 1, 1],
  ]) {
    const model = createMannequin();
    model.scale.fromArray(scale);
    assertClimbed(climb(model, { clip: "walk" }));
  }
});

test("an armature that is scaled, unevenly or mirrored, reaches its target, and no scale changes", () => {
  for (const scale of [
    [0.01, 0.01, 0.01],
    [100, 100, 100],
    [-1, 1, 1],
    [1, 1.3, 0.8],
  ]) {
    const armature = createMannequin();
    armature.scale.fromArray(scale);
    const file = { version: 1, chains: [{ name: "arm", from: "leftUpperArm", to: "leftHand", solver: "limb" }] };
    const actor = new Actor(undefined, { file }, new THREE.Group().add(armature));
    const scales = () => actor.character.bones.map((bone) => bone.scale.toArray());
    const [before, target] = [scales(), new THREE.Vector3(0.3, 1.3, 0.3).multiply(armature.scale)];
    actor.character.setTarget("chains.arm", target);
    actor.run(1);
    near(
      actor.model.getObjectByName("leftHand")?.getWorldPosition(new THREE.Vector3()).distanceTo(target) ?? 1,
      0,
      1e-3 * scale[1],
    );
    assert.deepEqual(scales(), before);
  }
});

test("a mesh whose attributes are interleaved, as many files have them, is measured the same", () => {
  const model = createMannequin();
  for (const { geometry } of model.getObjectsByProperty("isMesh", true) as THREE.Mesh[]) {
    for (const [name, { array, itemSize }] of Object.entries(geometry.attributes)) {
      const buffer = new THREE.InterleavedBuffer(array, itemSize);
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, itemSize, 0));
    }
  }
  assert.equal(new Rig(model).toJson(), new Rig(createMannequin()).toJson());
});

test("the rest pose is the skin's, whatever the bones hold when the rig is built", () => {
  const posed = new Actor("run").run(10).model;
  posed.position.set(5, 1, 2);
  const [found, expected] = [posed, createMannequin()].map((model) => new Rig(model));
  found.joints.forEach(({ rest }, joint) => {
    near(new THREE.Vector3().copy(rest.position).distanceTo(expected.joints[joint].rest.position), 0, 1e-5);
    near(Math.abs(rest.quaternion.w), 1, 1e-6);
  });
});

test("bones that the mixer leaves alone do not feed back, and weight 0 gives the host's own bits", () => {
  const actor = new Actor(undefined, { ground: slab(0.1) });
  actor.bone("neck").rotation.x = 0.1;
  const animated = actor.numbers();
  actor.character.setTarget("gaze", { x: 2, y: 1, z: 2 }).set("gaze.weight", 0.5).set("feet.weight", 0.5);
  const halfWay = actor.run(500).numbers();
  assert.notDeepEqual(halfWay, animated);
  assert.deepEqual(actor.run(500).numbers(), halfWay);
  actor.character.set("gaze.weight", 0).set("feet.weight", 0);
  assert.deepEqual(actor.run(200).numbers(), animated);
});

test("a paused action, which the mixer stops writing, does not feed back", () => {
  const actor = new Actor("idle", { ground: slab(0.1) });
  actor.character.setTarget("gaze", { x: 2, y: 1, z: 2 }).set("gaze.weight", 0.5);
  actor.mixer.timeScale = 0;
  assert.deepEqual(actor.run(500).numbers(), actor.run(500).numbers());
});

test("a walk that has all but faded into a clip which the rig was not given no longer sets the steps", () => {
  const actor = new Actor("walk", { ground: slab() }).run(30, 1.2);
  assert.equal(actor.character.report.followsClip, true);
  const [, walk, run] = actor.character.rig.animations;
  actor.mixer.clipAction(walk).setEffectiveWeight(0.02);
  actor.mixer.clipAction(run.clone()).setEffectiveWeight(0.98).play();
  assert.equal(actor.run(5, 3.3).character.report.followsClip, false);
});

test("a hand that follows a prop in the other is not a frame late at 6 m/s", () => {
  const actor = new Actor("run");
  const [grip, held] = [new THREE.Object3D(), new THREE.Object3D()];
  grip.position.set(0, 0.1, 0);
  actor.bone("rightHand").add(grip);
  new THREE.Group().add(actor.model, held);
  actor.character.follow("hands.right", held, { orientation: true }).follow("hands.left", grip, { orientation: true });
  let first: number | undefined;
  for (let frame = 0; frame < 60; frame++) {
    // On the left, where that hand can hold the grip however the shoulders swing.
    held.position.set(0.1, 1.25, actor.model.position.z + 6 * DT + 0.3);
    actor.run(1, 6);
    const wristToGrip = grip.worldToLocal(actor.at("leftHand")).length();
    first ??= wristToGrip;
    // A frame is 0.1 m of travel. The wrist swings about the palm where it meets its limits.
    near(wristToGrip, first, 0.005);
    near(actor.character.report.reachDistance("hands.left") ?? 1, 0, 0.005);
  }
});

test("a fade is half done after its half-life at any frame rate", () => {
  const height = (actor: Actor) => actor.at("hips").y;
  const shares = [15, 30, 240].map((rate) => {
    const actor = new Actor(undefined, { ground: slab(0.2), parameters: { fade_half_life: 0.2 } }).run(
      rate,
      0,
      1 / rate,
    );
    const raised = height(actor);
    actor.character.set("feet.weight", 0);
    assert.equal(height(actor.run(5, 0, 0)), raised);
    return (height(actor.run(rate / 5, 0, 1 / rate)) - 0.96) / (raised - 0.96);
  });
  for (const share of shares) near(share, 0.5, 0.03);
});

test("feet stay on the ground under an overhang and the character's own collider", () => {
  const model = createMannequin();
  const collider = new THREE.Mesh(new THREE.BoxGeometry(0.8, 0.4, 0.8));
  const scene = new THREE.Scene().add(slab(), slab(0.7), model.add(collider));
  near(new Actor("idle", { ground: scene }, model).run(60).at("leftFoot").y, ANKLE, 0.005);
});

test("the hips go back to the clip's height when the ground vanishes", () => {
  const [floor, bare] = [slab(-0.15), new Actor("idle")];
  const actor = new Actor("idle", { ground: floor }).run(60);
  near(actor.at("leftFoot").y, ANKLE - 0.15, 0.005);
  floor.scale.setScalar(0);
  near(actor.run(180).at("hips").y, bare.run(240).at("hips").y, 0.005);
});

test("planted feet turn with their platform, even when it is inside the level", () => {
  const platform = slab(0.3, 4);
  const level = new THREE.Group().add(slab(), platform);
  const actor = new Actor("idle", { ground: [level, platform] });
  platform.add(actor.model);
  actor.model.position.x = 1;
  const onPlatform = platform.worldToLocal(actor.run(30).at("leftFoot"));
  for (let frame = 1; frame <= 90; frame++) {
    platform.rotation.y = THREE.MathUtils.degToRad(frame);
    platform.position.y -= 0.002;
    near(platform.worldToLocal(actor.run(1).at("leftFoot")).distanceTo(onPlatform), 0, 0.002);
    assert.equal(actor.character.report.events.length, 0);
  }
});

test("ground that its parents shear is where it is drawn, and stays so as it turns", () => {
  const tilted = slab(0.05).rotateZ(0.25);
  const level = new THREE.Group().add(tilted);
  level.scale.set(3, 1, 1);
  const [ground, ray, hit] = [new Ground(tilted), new Ray(), new Hit()];
  for (const turn of [0, 0.7]) {
    tilted.rotateY(turn);
    ground.update();
    const raycaster = new THREE.Raycaster(new THREE.Vector3(1.5, 3, 0.5), new THREE.Vector3(0, -1, 0));
    ray.origin.copy(raycaster.ray.origin);
    ray.direction.copy(raycaster.ray.direction);
    assert.ok(ground.castRay(ray, hit));
    near(hit.distance, raycaster.intersectObject(tilted)[0].distance, 1e-4);
  }
});

test("a frame of NaN, or a teleport to 3e30 and back, leaves the next frame right", () => {
  const actor = new Actor("idle", { ground: slab(0.1) }).run(30);
  const poisons: (() => unknown)[] = [
    () => actor.model.position.setX(Number.NaN),
    () => actor.model.position.setX(3e30),
    () => actor.model.scale.setScalar(0),
    () => actor.character.setTarget("gaze", { x: Number.NaN, y: 0, z: 0 }),
    () => actor.character.update(Number.NaN),
  ];
  for (const poison of poisons) {
    poison();
    assert.ok(actor.run(1).numbers().every(Number.isFinite));
    actor.model.position.setScalar(0);
    actor.model.scale.setScalar(1);
    actor.character.clearTarget("gaze");
    near(actor.run(1).at("leftFoot").y, ANKLE + 0.1, 0.005);
    assert.equal(actor.character.report.status, "stepped");
  }
});

test("the same climb 10 km out is within the limits", () => {
  assertClimbed(climb(createMannequin(), { clip: "walk", origin: new THREE.Vector3(1e4, 0, 1e4) }));
});

test("instanced meshes are ground, and layers hide a surface from the feet", () => {
  const tiles = new THREE.InstancedMesh(slab(0, 2).geometry, undefined, 1);
  tiles.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0.2, 0));
  const actor = new Actor("idle", { ground: new Ground(slab(), tiles), parameters: { "feet.mask": 1 } });
  near(actor.run(2).at("leftFoot").y, ANKLE + 0.2, 0.005);
  tiles.layers.set(3);
  actor.character.teleport();
  near(actor.run(2).at("leftFoot").y, ANKLE, 0.005);
});

test("a model that lacks a joint, or a copy that kept the original's bones, is named in an error", () => {
  const [rig, maimed] = [new Rig(createMannequin()), createMannequin()];
  maimed.getObjectByName("leftFoot")?.removeFromParent();
  assert.throws(() => new Character(maimed, { rig }), /no joint "leftFoot" under "leftLowerLeg"/);
  assert.throws(() => new Character(createMannequin().clone()), /SkeletonUtils\.clone/);
});
