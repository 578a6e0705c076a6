/** Flat keys, poses, moves and boxes. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Tween } from "@tweenjs/tween.js";
import * as sf from "surefoot/three";
import * as THREE from "three";
import POSES from "../playground/poses.json" with { type: "json" };
import { climb } from "./meter.js";
import { Actor, assertClimbed, near } from "./support.js";

before(() => sf.init());

const JAB = {
  name: "jab",
  keys: [POSES.Stance, POSES.Punch, POSES.Stance].map((pose, at) => ({ time: 0.25 * at, pose })),
  boxes: [{ name: "hit", part: "rightHand", active: [0.2, 0.3] }],
};

test("a held key moves its own part, leaves the rest to the clip, and can be released", () => {
  const [actor, plain] = [new Actor("walk"), new Actor("walk")];
  const pitch = (each: Actor) => new THREE.Euler().setFromQuaternion(each.bone("head").quaternion, "YXZ").x;
  near(actor.run(10).character.Hx, pitch(plain.run(10)), 1e-5);
  actor.character.Hx = -0.3;
  near(pitch(actor.run(10)), -0.3, 1e-5);
  assert.deepEqual(actor.at("leftHand"), plain.run(10).at("leftHand"));
  actor.character.poseWeight = 0.5;
  near(pitch(actor.run(1)), (pitch(plain.run(1)) - 0.3) / 2, 1e-3);
  actor.character.release("Hx");
  assert.deepEqual(actor.run(1).numbers(), plain.run(1).numbers());
  assert.throws(() => actor.character.release("Hw" as sf.FlatKey), /closest names/);
});

test("a character that nods and makes a fist still climbs on its clip's steps", () => {
  const prepare = (character: sf.Character) => Object.assign(character, { Hx: 0.3 }, sf.flatHand("left", "fist"));
  assertClimbed(climb(sf.createMannequin(), { clip: "walk", prepare }));
});

test("a tween to a flat pose ends in that pose, from any other", () => {
  const actor = new Actor("idle");
  const tween = new Tween(actor.character.setPose(POSES.Kick).set("feet.weight", 0)).to(sf.flatPose(POSES.Punch), 100);
  tween.start(0).update(100);
  const [found, expected] = [actor.run(1).character.getPose(), POSES.Punch].map(sf.flatPose);
  for (const key of sf.FLAT_KEYS.filter((key) => !key.startsWith("UC"))) near(found[key], expected[key], 2e-3);
});

test("poses mirror and blend, and name hand shapes of one's own", () => {
  assert.equal(sf.flatPose(sf.mirrorPose({ LUAz: 1 })).RUAz, -1);
  near(sf.flatPose(sf.blendPoses({}, '{"Hx": 1}', 0.25)).Hx, 0.25, 1e-5);
  sf.addHandShapes({ version: 1, shapes: { hook: { leftIndexDistal: [0, 0, -0.9] } } });
  assert.equal(sf.flatHand("right", "hook").RIDz, 0.9);
  assert.equal(Object.keys(sf.flatHand("right", "hook")).length, 45);
  assert.throws(() => sf.flatPose({ Hq: 1 }), /no key "Hq"/);
});

test("a poser holds its pins through a lunge and a reach, on the bones too", () => {
  const actor = new Actor();
  const poser = new sf.Poser(actor.character.rig);
  const show = () => actor.character.setPose(poser.getPose()) && actor.run(1);
  poser.pins = ["leftFoot", "rightFoot"];
  const [foot, hips] = [show().at("leftFoot"), actor.at("hips")];
  near(poser.moveBy("hips", { x: 0, y: -0.2, z: 0.1 }).distance, 0, 1e-4);
  near(show().at("hips").y, hips.y - 0.2, 1e-4);
  const position = new THREE.Vector3(-0.2, 0.3, 0.4);
  near(poser.reach({ rightHand: { position } }).rightHand ?? 1, 0, 0.01);
  near(show().at("rightHand").distanceTo(position), 0, 0.01);
  near(actor.at("leftFoot").distanceTo(foot), 0, 1e-4);
  poser.setLimb("leftArm", { ...(poser.getLimb("leftArm") ?? assert.fail()), extension: 40, swivel: 0.5 });
  near(poser.mirror().getLimb("rightArm")?.extension ?? 0, 40, 0.01);
  assert.throws(() => poser.moveBy("hip" as sf.Handle, position), /closest names are: "hips"/);
});

test("a move hits with its box only while that is active, wherever the two stand", () => {
  const [boxer, victim] = [new Actor("idle"), new Actor("idle")];
  boxer.model.position.set(10, 0, 0);
  victim.model.position.set(10, 0, 0.85);
  const hurts = victim.run(1).character.hurtBoxes();
  boxer.character.move = new sf.Move(boxer.character.rig, JAB);
  const hits = () =>
    boxer.character
      .activeBoxes()
      .flatMap((box) => hurts.filter((hurt) => hurt.overlaps(box)).map((hurt) => `${box.name} ${hurt.name}`));
  const foot = boxer.run(1).at("leftFoot");
  assert.deepEqual(hits(), []);
  boxer.run(14);
  assert.ok(hits().includes("hit chest"), hits().join());
  assert.ok(hurts.find((box) => box.name === "head")?.contains(victim.at("head").setY(1.65)));
  near(boxer.at("leftFoot").distanceTo(foot), 0, 1e-3);
  boxer.run(10);
  assert.deepEqual(hits(), []);
  assert.throws(() => Object.assign(victim.character, { move: boxer.character.move }), /another rig/);
});

test("a baked move plays through the mixer as it does by itself", () => {
  const [direct, baked] = [new Actor(), new Actor()];
  direct.character.move = new sf.Move(direct.character.rig, JAB);
  const move = new sf.Move(baked.character.rig, JAB);
  const action = baked.mixer.clipAction(baked.character.bake(move, 60)).play();
  near(baked.run(14).at("rightHand").distanceTo(direct.run(14).at("rightHand")), 0, 1e-3);
  assert.equal(baked.character.activeBoxes(move, action.time).length, 1);
});

test("a thing that is no humanoid says that it cannot be posed", () => {
  const character = new sf.Character(new THREE.Group().add(new THREE.Bone().add(new THREE.Bone().translateY(1))));
  assert.throws(() => Object.assign(character, { Hx: 1 }), /only a humanoid/);
  assert.throws(() => character.rig.requireLegs(), /leg/);
  assert.equal(character.update(0.1).report.status, "stepped");
});
