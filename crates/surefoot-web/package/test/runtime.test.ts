/** Each part of the runtime, through the three.js adapter. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as sf from "surefoot/three";
import * as THREE from "three";
import { climb, heightAt, stairs } from "./meter.js";
import { Actor, assertClimbed, DT, near, slab } from "./support.js";

before(() => sf.init());

test("the mannequin is as tall as was asked", () => {
  for (const height of [0.5, 175]) {
    near(new THREE.Box3().setFromObject(sf.createMannequin(height), true).max.y, height, 1e-4 * height);
  }
  assert.throws(() => sf.createMannequin(-1), /cannot be -1 tall/);
});

test("a Raycaster in a callback serves as ground, and hears who asks", () => {
  const [level, raycaster, model] = [stairs(), new THREE.Raycaster(), sf.createMannequin()];
  const prepare = (character: sf.Character) => {
    level.scale.setScalar(character.rig.legLength / 0.85);
    level.updateMatrixWorld();
    character.ground = (ray, hit) => {
      assert.equal(ray.character, model.id);
      raycaster.ray.origin.copy(ray.origin);
      raycaster.ray.direction.copy(ray.direction);
      raycaster.far = ray.length;
      const [found] = raycaster.intersectObject(level);
      if (!found?.normal) return false;
      hit.distance = found.distance;
      hit.normal.copy(found.normal);
      return true;
    };
  };
  assertClimbed(climb(model, { clip: "walk", prepare }));
});

test("a world of one's own carries planted feet on its moving surfaces", () => {
  const lift = new THREE.Object3D();
  const castRay = (ray: sf.Ray, hit: sf.Hit) => {
    Object.assign(hit, { distance: (lift.position.y - ray.origin.y) / ray.direction.y, surface: 2 ** 31 - 1 });
    hit.normal.copy(lift.up);
    return true;
  };
  const actor = new Actor("idle", {
    ground: { castRay, surfaceTransform: (id) => (id === 2 ** 31 - 1 ? lift : null) },
  });
  lift.add(actor.model);
  const start = actor.run(10).at("leftFoot");
  for (let frame = 0; frame < 50; frame++) {
    lift.position.x += 0.02;
    actor.run(1);
  }
  near(actor.at("leftFoot").x, start.x + 1, 0.002);
});

test("what a ray callback throws comes out of update, and the character carries on", () => {
  const actor = new Actor("idle", { ground: () => assert.fail("no physics") });
  assert.throws(() => actor.run(1), /no physics/);
  actor.character.ground = () => Boolean(actor.character.rig.set("gaze.max_yaw", 1));
  actor.character.teleport();
  assert.throws(() => actor.run(1), /ray callback cannot use/);
  actor.character.ground = new sf.Ground(slab(0.1));
  actor.character.teleport();
  near(actor.run(1).at("leftFoot").y, 0.18, 0.005);
});

test("footsteps and touches arrive as events, with what they were on", () => {
  const [floor, wall] = [slab(), new THREE.Mesh(new THREE.BoxGeometry(0.2, 3, 4).translate(0.6, 1.5, 3))];
  const ground = new sf.Ground(floor, wall);
  const actor = new Actor("walk", { ground });
  const heard = new Set<string>();
  for (const type of ["footPlanted", "footLifted", "handTouched", "handReleased"] as const) {
    actor.character.addEventListener(type, ({ leg, side, surface, position, normal }) => {
      assert.equal(ground.getObject(surface), side ? wall : floor);
      near(side ? position.x : position.y, side ? 0.5 : 0, 0.01);
      near(side ? normal.x : normal.y, side ? -1 : 1, 0.01);
      heard.add(`${type} ${side ?? leg}`);
    });
  }
  actor.run(400, 1.2);
  const feet = ["footLifted 0", "footLifted 1", "footPlanted 0", "footPlanted 1"];
  assert.deepEqual([...heard].sort(), [...feet, "handReleased left", "handTouched left"]);
});

test("a cross-fade still follows its clips, and with no mixer the steps are learnt", () => {
  const actor = new Actor("walk", { ground: slab() }).run(30, 1.2);
  const [, walk, run] = actor.model.animations.map((clip) => actor.mixer.clipAction(clip));
  walk.crossFadeTo(run.play(), 0.5);
  assert.ok(actor.run(15, 2).character.report.followsClip);
  assert.deepEqual(
    [...actor.character.clipWeights].map((weight) => Math.round(10 * weight)),
    [0, 5, 5, 0, 0, 0],
  );
  assert.ok(!new Actor("walk", { ground: slab(), mixer: null }).run(30, 1.2).character.report.followsClip);
});

test("a paced walk takes the advised rate on stairs, and an idle and the time scales are left alone", () => {
  const level = stairs();
  const { model, mixer, character } = new Actor("walk", { ground: level, paced: true });
  const [idle, walk] = model.animations.map((clip) => mixer.clipAction(clip));
  idle.setEffectiveWeight(0).play();
  assert.deepEqual([character.report.paceSpeed, character.report.paceRate], [1, 1]);
  let [walked, slowest] = [0, 1];
  for (let frame = 0; frame < 200; frame++) {
    model.position.z += 1.2 * DT;
    model.position.y = heightAt(model.position.z);
    mixer.update(DT);
    const { paceSpeed, paceRate } = character.update(DT).report;
    walked += paceRate * DT;
    slowest = Math.min(slowest, paceSpeed);
  }
  assert.ok(slowest < 0.9 && Math.abs(walked - mixer.time) > 0.02, `${slowest} ${walked}`);
  near(Math.sin((Math.PI * (walk.time - walked)) / walk.getClip().duration), 0, 1e-3);
  near(idle.time, mixer.time % idle.getClip().duration, 1e-6);
  assert.equal(walk.timeScale, 1);
});

test("the gaze follows an object, the body reaches the floor, and the report says so", () => {
  const [actor, ball] = [new Actor("idle", { ground: slab() }), new THREE.Object3D()];
  const { character } = actor;
  ball.position.set(2, 1.6, 2);
  character.follow("gaze", ball);
  near(actor.run(60).character.report.gazeError ?? 1, 0, 0.02);
  near(actor.bone("head").getWorldDirection(new THREE.Vector3()).x, Math.SQRT1_2, 0.05);
  const floor = new THREE.Vector3(-0.2, 0.2, 0.4);
  character.clearTarget("gaze").setTarget("reach.rightHand", floor);
  near(actor.run(120).at("rightHand").distanceTo(floor), 0, 0.01);
  assert.deepEqual([character.report.gazeError, character.report.reachStatus("hands.left")], [null, null]);
  near(character.report.reachDistance("reach.rightHand") ?? 1, 0, 0.01);
});

test("parameters read as they were set, and mistakes are named", () => {
  const { character } = new Actor();
  for (const [name, value] of Object.entries({
    "gaze.weight": 0.7,
    "feet.mode": "cheap",
    "gaze.target": { x: 1, y: 2, z: 3 },
  })) {
    assert.deepEqual(character.set(name, value).get(name), value);
  }
  near(Number(character.rig.set("gaze.max_yaw", "90deg").get("gaze.max_yaw")), Math.PI / 2, 1e-6);
  assert.equal(JSON.parse(character.rig.toJson({ measurements: false })).gaze.max_yaw.toFixed(3), "1.571");
  assert.throws(() => character.set("gaze.wieght", 1), /closest names are: "gaze.weight"/);
  assert.throws(() => character.set("gaze.weight", 2), /from 0 to 1/);
  assert.throws(() => character.set("gaze.max_yaw", 1), /set it on the rig/);
  assert.throws(() => character.clearTarget("chains.tail"), /these can: gaze, aim, hands.left/);
  assert.throws(() => new sf.Rig(sf.createMannequin(), { file: '{\n"gaze": {"aimer": "haed"}}' }), /line 2.*"haed"/);
  assert.throws(() => new sf.Rig(sf.createMannequin(), { file: Promise.resolve("{}") }), /await its text/);
});

test("a crowd of two kinds gives the same bits as one at a time, and drops the disposed", () => {
  const ground = new sf.Ground(stairs());
  const rigs = [1.75, 1.5].map((height) => new sf.Rig(sf.createMannequin(height)));
  const cast = () =>
    Array.from(
      { length: 37 },
      (_, at) => new Actor("walk", { rig: rigs[at % 2], ground }, sf.createMannequin(at % 2 ? 1.5 : 1.75)),
    );
  const [together, alone] = [cast(), cast()];
  const crowd = new sf.Crowd(ground).add(...together.map((actor) => actor.character));
  together[3].character.drawsLines = true;
  for (let frame = 0; frame < 90; frame++) {
    [...together.entries(), ...alone.entries()].forEach(([at, { model, mixer }]) => {
      const z = 0.1 * at + 1.1 * frame * DT;
      model.position.set(0, heightAt(z), z);
      mixer.update(DT);
    });
    crowd.update(DT);
    for (const actor of alone) actor.character.update(DT);
  }
  assert.deepEqual(
    ...([together, alone].map((actors) => actors.map((actor) => actor.numbers())) as [unknown, unknown]),
  );
  assert.ok(together[3].character.report.lines.some((line) => line.kind === "sole"));
  together[0].character.dispose();
  assert.equal(crowd.update(DT).characters.length, 36);
  assert.throws(() => together[0].character.update(DT), /disposed/);
});

test("a saved state and a snapshot each replay bit for bit", () => {
  const actor = new Actor("walk", { ground: stairs() }).run(80, 1.2);
  const { character, model, mixer } = actor;
  const [bytes, snapshot, z, time] = [character.saveState(), new sf.Snapshot(character), model.position.z, mixer.time];
  const replay = (rewind: () => unknown) => {
    model.position.z = z;
    mixer.setTime(time);
    rewind();
    return actor.run(25, 1.2).numbers();
  };
  const expected = replay(() => {});
  assert.notDeepEqual(
    replay(() => character.teleport()),
    expected,
  );
  assert.deepEqual(
    replay(() => character.loadState(bytes)),
    expected,
  );
  assert.deepEqual(
    replay(() => character.rollBack(snapshot)),
    expected,
  );
  assert.throws(() => character.loadState(bytes.subarray(0, 40)), /damaged or cut short/);
});

test("the helper draws the lines and the boxes", () => {
  const actor = new Actor("walk", { ground: slab() });
  const helper = new sf.CharacterHelper(actor.character);
  const lines = actor.run(30, 1.2).character.report.lines.length;
  helper.showsBoxes = true;
  helper.updateMatrixWorld();
  assert.ok(lines > 0);
  assert.equal(helper.geometry.drawRange.count, 2 * (lines + 12 * actor.character.hurtBoxes().length));
});
