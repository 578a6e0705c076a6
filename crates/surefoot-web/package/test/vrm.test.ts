/** VRM characters under three-vrm, and under Rapier's controller. */

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type TestContext, test } from "node:test";
import RAPIER from "@dimforge/rapier3d-compat";
import { type VRM, VRMUtils } from "@pixiv/three-vrm";
import { Character, createMannequin, Ground, init, retargetClips } from "surefoot/three";
import * as THREE from "three";
import { asVrm1, given, mannequinFile, parse, scratch } from "./files.js";
import { heightAt, stairs } from "./meter.js";
import { DT, near, slab, surefoot } from "./support.js";
import { boxesOf, Take } from "./take.js";

await Promise.all([init(), RAPIER.init()]);
// It is written from the manual when the tests start.
const { addController } = await import(String("./recipes/rapier.js"));

const mannequin = asVrm1(mannequinFile());
const cast = new Map([
  ["mannequin.vrm", mannequin],
  ...given("vrm").map(({ file }) => [basename(file), readFileSync(file)] as const),
  ...given("character")
    .slice(0, 1)
    .map(({ file }) => [`${basename(file, ".glb")}.vrm`, asVrm1(file)] as const),
]);

/** A VRM that plays one of the mannequin's clips on its normalised bones, in the loop that three-vrm's manual has. */
class Avatar {
  readonly character: Character;
  readonly mixer: THREE.AnimationMixer;
  readonly clip: THREE.AnimationClip;

  constructor(
    readonly vrm: VRM,
    name: string,
  ) {
    const lender = createMannequin();
    VRMUtils.rotateVRM0(vrm);
    [this.clip] = retargetClips(
      vrm,
      lender,
      lender.animations.filter((clip) => clip.name === name),
    );
    this.mixer = new THREE.AnimationMixer(vrm.scene);
    this.character = new Character(vrm, { mixer: this.mixer, animations: [this.clip], paced: true });
    this.mixer.clipAction(this.clip).play();
  }

  static async of(bytes: Buffer, clip: string): Promise<Avatar> {
    return new Avatar((await parse(bytes)).userData.vrm, clip);
  }

  run(frames: number): this {
    for (let frame = 0; frame < frames; frame++) {
      this.mixer.update(DT);
      this.character.update(DT);
      this.vrm.update(DT);
    }
    return this;
  }

  at(name: string): THREE.Vector3 {
    return (this.vrm.scene.getObjectByName(name) ?? assert.fail(name)).getWorldPosition(new THREE.Vector3());
  }
}

type Controller = (character: Character, level: THREE.Object3D) => (velocity: THREE.Vector3, dt: number) => void;

const snapping: Controller = (character, level) => {
  const { position } = character.object;
  character.ground = new Ground(level);
  return (velocity, dt) => {
    position.addScaledVector(velocity, character.report.paceSpeed * dt);
    position.y = heightAt(position.z / level.scale.z) * level.scale.y;
  };
};

const rapier: Controller = (character, level) => {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  for (const box of boxesOf(level)) {
    const [half, centre] = [box.getSize(new THREE.Vector3()).divideScalar(2), box.getCenter(new THREE.Vector3())];
    world.createCollider(
      RAPIER.ColliderDesc.cuboid(half.x, half.y, half.z).setTranslation(centre.x, centre.y, centre.z),
    );
  }
  const move = addController(character, world);
  return (velocity, dt) => {
    world.step();
    move(velocity, dt);
  };
};

/** Leaves the take in `takes`, for a judge of finer faults. */
async function climb(context: TestContext, name: string, bytes: Buffer, controller: Controller): Promise<void> {
  const avatar = await Avatar.of(bytes, "walk");
  const [{ character }, level] = [avatar, stairs()];
  const take = new Take(character);
  level.scale.setScalar(take.unit);
  const [move, velocity] = [controller(character, level), new THREE.Vector3().copy(character.rig.clips[0].velocity)];
  velocity.applyQuaternion(character.object.quaternion);
  while (character.object.position.z < 6 * take.unit) {
    assert.ok(take.frames.length < 1200, "it is stuck");
    move(velocity, DT);
    assert.ok(avatar.run(1).character.report.followsClip);
    take.record();
  }
  const boxes = boxesOf(level);
  context.diagnostic(`sink ${take.sink(boxes).toFixed(1)} mm`);
  near(character.object.position.y / take.unit, heightAt(6), 0.02);
  // With no IK it is most of a stair.
  assert.ok(take.sink(boxes) < 50);
  mkdirSync("takes", { recursive: true });
  const bounds = boxes.map(({ min, max }) => [min, max].map((corner) => corner.divideScalar(take.unit)));
  const text = JSON.stringify({ bounds, frames: take.frames }, (_, value) => (value?.isVector3 ? [...value] : value));
  writeFileSync(`takes/${name}.json`, text);
}

for (const [name, bytes] of cast) {
  test(`${name} climbs stairs`, (context) => climb(context, name, bytes, snapping));
  test(`${name} climbs stairs under Rapier`, (context) => climb(context, `${name}, Rapier`, bytes, rapier));

  test(`${name} takes clips on its normalised bones, and with no IK is as three-vrm alone has it`, async () => {
    const [avatar, plain] = [await Avatar.of(bytes, "run"), (await parse(bytes)).userData.vrm as VRM];
    assert.match(avatar.clip.tracks[0].name, /^Normalized_/);
    const mixer = new THREE.AnimationMixer(plain.scene);
    mixer.clipAction(avatar.clip).play();
    avatar.character.ground = new Ground(slab(0.2));
    avatar.character.setTarget("gaze", { x: 3, y: 1, z: 0 });
    avatar.run(30).character.set("gaze.weight", 0).set("feet.weight", 0).finishFades();
    avatar.run(1);
    mixer.update(avatar.mixer.clipAction(avatar.clip).time);
    plain.update(DT);
    const { animated, rig } = avatar.character;
    for (const [part, { node }] of Object.entries(plain.humanoid.rawHumanBones)) {
      const joint = rig.humanoid[part as keyof typeof rig.humanoid] ?? assert.fail(part);
      const turns = [
        avatar.character.bones[joint].quaternion,
        new THREE.Quaternion().fromArray(animated, 10 * joint + 3),
      ];
      for (const turn of turns) near(turn.clone().normalize().angleTo(node.quaternion.clone().normalize()), 0, 1e-3);
      near(avatar.character.bones[joint].position.distanceTo(node.position), 0, 1e-4);
    }
  });

  test(`${name} takes the command's rig file`, async () => {
    const [file, rigFile] = [scratch(name), scratch("rig.json")];
    writeFileSync(file, bytes);
    surefoot("rig", file, "-o", rigFile);
    const { rig } = new Character((await parse(bytes)).userData.vrm, { file: readFileSync(rigFile) });
    assert.deepEqual(JSON.parse(rig.toJson()), JSON.parse(readFileSync(rigFile, "utf8")));
  });
}

test("spring bones swing with the adjusted pose, and settle in it", async () => {
  const avatar = (await Avatar.of(mannequin, "idle")).run(10);
  const bearing = () => {
    const { x, z } = avatar.at("quiff_tip").sub(avatar.at("quiff"));
    return Math.atan2(x, z);
  };
  avatar.character.setTarget("gaze", { x: 20, y: 1.6, z: 20 });
  const head = avatar.run(30).character.getBone("head") ?? assert.fail();
  near(head.getWorldDirection(new THREE.Vector3()).x, Math.SQRT1_2, 0.08);
  // Springs that were stepped on the clip's pose would be carried round stiffly, with no lag.
  assert.ok(bearing() < Math.PI / 8, `${bearing()}`);
  avatar.run(1200);
  near(bearing(), Math.PI / 4, 0.1);
});

test("normalised bones show the adjusted pose, and do not feed back when no clip moves them", async () => {
  const avatar = await Avatar.of(mannequin, "idle");
  avatar.mixer.stopAllAction();
  const standing = avatar.at("Normalized_hips").y;
  avatar.character.ground = new Ground(slab(0.2));
  avatar.character.set("feet.weight", 0.5);
  const raised = avatar.run(300).at("hips").y;
  near(raised - standing, 0.1, 0.01);
  near(avatar.run(300).at("hips").y, raised, 1e-5);
  near(avatar.at("Normalized_hips").y, raised, 1e-5);
  avatar.character.dispose();
  avatar.vrm.update(DT);
  near(avatar.at("hips").y, standing, 1e-6);
});

test("the manual's VRM stands on its ground", async () => {
  const { animate } = await import(String("./recipes/vrm.js"));
  const vrm: VRM = (await parse(mannequin)).userData.vrm;
  const update = animate(vrm, slab(0.2));
  for (let frame = 0; frame < 60; frame++) update(DT);
  near(vrm.humanoid.getRawBoneNode("leftFoot")?.getWorldPosition(new THREE.Vector3()).y ?? 0, 0.28, 0.005);
});

test("a VRM whose game plays clips on its raw bones is adjusted there", async () => {
  const vrm: VRM = (await parse(mannequin)).userData.vrm;
  vrm.humanoid.autoUpdateHumanBones = false;
  const avatar = new Avatar(vrm, "idle");
  assert.doesNotMatch(avatar.clip.tracks[0].name, /^Normalized_/);
  avatar.character.ground = new Ground(slab(0.2));
  near(avatar.run(60).at("leftFoot").y, 0.28, 0.005);
});
