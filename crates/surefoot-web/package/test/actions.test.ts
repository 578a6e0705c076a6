/** Interactions, weapons, impulses and offsets, through the three.js adapter. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as sf from "surefoot/three";
import * as THREE from "three";
import { Actor, near, slab } from "./support.js";

before(() => sf.init());

const at = (object: THREE.Object3D | undefined): THREE.Vector3 =>
  (object ?? assert.fail("no object")).getWorldPosition(new THREE.Vector3());

/** A goal for a palm that faces down, with its fingers ahead. */
function palmDown(x: number, y: number, z: number): THREE.Object3D {
  return new THREE.Object3D()
    .translateX(x)
    .translateY(y)
    .translateZ(z)
    .rotateX(Math.PI / 2);
}

test("a hand arrives on time, follows its object, and lets go", () => {
  const [actor, handle, heard] = [new Actor("idle", { ground: slab() }).run(1), palmDown(-0.2, 1, 0.6), [] as string[]];
  for (const type of ["handArrived", "handLetGo"] as const) {
    actor.character.addEventListener(type, (event) => heard.push(`${event.type} ${event.side}`));
  }
  actor.character.interact({ right: handle, grip: { bar: 0.02 }, time: 0.5 });
  actor.run(29);
  assert.deepEqual(heard, []);
  for (let frame = 0; frame < 40; frame++) {
    handle.position.x -= 0.005;
    near(at(actor.run(1).character.getPalm("right")).distanceTo(handle.position), 0, 0.005);
  }
  assert.ok(actor.character.isHolding("right") && actor.at("rightMiddleDistal").y < 0.99);
  actor.character.clearTarget("hands.right");
  actor.run(1);
  assert.deepEqual(heard, ["handArrived right", "handLetGo right"]);
});

test("a ball is picked up from the floor at a moment of a clip", () => {
  const [actor, ball] = [new Actor("idle", { ground: slab() }).run(1), palmDown(0.2, 0.09, 0.4)];
  actor.character.addEventListener("handArrived", () => {
    near(actor.mixer.time, 1.2, 0.02);
    actor.character.getPalm("left")?.attach(ball);
  });
  actor.character.interact({ left: ball, grip: { ball: 0.045 }, clip: "idle", time: 1.2, carry: true });
  actor.run(220);
  assert.ok(at(ball).y > 0.7);
  near(at(ball).distanceTo(at(actor.character.getPalm("left"))), 0, 0.005);
});

test("a prop that is attached late is aimed from a duck, and kicks", () => {
  const [actor, muzzle] = [new Actor("idle", { ground: slab() }).run(1), new THREE.Object3D().rotateX(-Math.PI / 2)];
  const [{ character }, target, standing] = [actor, new THREE.Vector3(4, 3, 20), actor.at("hips").y];
  const off = (): number => muzzle.getWorldDirection(new THREE.Vector3()).angleTo(target.clone().sub(at(muzzle)));
  character.getPalm("right")?.add(muzzle);
  character.setWeapon(muzzle).setTarget("aim", target).setOffset("hips", { x: 0, y: -0.2, z: 0 });
  character.setTarget("hands.right", { position: { x: -0.1, y: 0.1, z: 0.4 }, joint: character.rig.humanoid.chest });
  actor.run(100);
  near(standing - actor.at("hips").y, 0.2, 0.02);
  near(off() + (character.report.aimError ?? 1), 0, 0.005);
  character.addImpulse({ recoil: 0.2 });
  near(Math.max(...Array.from({ length: 18 }, () => actor.run(1) && off())), 0.2, 0.02);
  near(off(), 0, 0.005);
  const head = actor.at("head");
  character.addImpulse({ part: "head", shift: { x: 0.1, y: 0, z: 0 } });
  assert.ok(actor.run(10).at("head").x > head.x + 0.04);
});

test("bad ones say why", () => {
  const { character } = new Actor("idle");
  assert.throws(() => character.interact({}), /needs a goal/);
  assert.throws(() => character.interact({ left: new THREE.Vector3(), time: -1 }), /from 0 up/);
  assert.throws(() => character.interact({ left: new THREE.Vector3(), clip: "wlak" }), /no clip "wlak"/);
  assert.throws(() => character.addImpulse({ part: "chset" as sf.Part }), /no part "chset"/);
  assert.throws(() => character.addImpulse({ recoil: Number.NaN }), /not finite/);
  assert.throws(() => character.setWeapon(new THREE.Object3D()), /hang from/);
});
