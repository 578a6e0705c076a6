/** What `browser.test.ts` runs in the page. The browser loads the installed package as it is, through an import map. */

import { Tween } from "@tweenjs/tween.js";
import * as sf from "surefoot/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { climb, type Figures, heightAt, stairs } from "./meter.js";

await sf.init("/node_modules/surefoot/wasm/surefoot_bg.wasm");

async function load(url: string): Promise<THREE.Object3D> {
  const { scene, animations } = await new GLTFLoader().loadAsync(url);
  return Object.assign(scene, { animations });
}

export async function climbFile(
  url: string,
  clip: string,
  rigUrl?: string,
): Promise<Figures & { rig: string; warnings: readonly string[] }> {
  const [model, file] = [await load(url), rigUrl && (await (await fetch(rigUrl)).arrayBuffer())];
  const rig = new sf.Rig(model, { file });
  return { ...climb(model, { clip, rig }), rig: rig.toJson(), warnings: rig.warnings };
}

/** How far the face is pitched down from where it started, before, half way through and after a tween. */
export async function nod(url: string): Promise<number[]> {
  const character = new sf.Character(await load(url));
  const head = character.update(0).getBone("head") as THREE.Object3D;
  const face = new THREE.Vector3(0, 0, 1).applyQuaternion(head.getWorldQuaternion(new THREE.Quaternion()).invert());
  const tween = new Tween(character).to({ Hx: "+0.5" }, 1000).start(0);
  return [0, 500, 1000].map((time) => {
    tween.update(time);
    character.update(1 / 60);
    return -Math.asin(face.clone().applyQuaternion(head.getWorldQuaternion(new THREE.Quaternion())).y);
  });
}

/** Gives a function that runs frames of a game that uses everything which may be used on every frame. */
export function game(): (frames: number) => void {
  const [level, ball, rig] = [stairs(), new THREE.Object3D(), new sf.Rig(sf.createMannequin())];
  const ground = new sf.Ground(level);
  const characters = Array.from({ length: 4 }, () => {
    const model = sf.createMannequin();
    const mixer = new THREE.AnimationMixer(model);
    mixer.clipAction(rig.animations[1]).play();
    return new sf.Character(model, { rig, mixer, ground });
  });
  const [walker, asker, boxer] = characters;
  const [crowd, snapshot] = [new sf.Crowd(ground).add(...characters.slice(2)), new sf.Snapshot(walker)];
  const helper = new sf.CharacterHelper(walker.follow("gaze", ball));
  walker.addEventListener("footPlanted", (event) => ground.getObject(event.surface));
  asker.ground = (ray, hit) => ground.castRay(ray, hit);
  const boxes = [{ name: "hit", part: "rightHand", active: [0, 3600] }];
  boxer.move = new sf.Move(rig, {
    keys: [
      { time: 0, pose: {} },
      { time: 100, pose: { RUAx: -1.5 } },
    ],
    boxes,
  });
  let z = 0;
  return (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      z = (z + 0.02) % 6;
      level.position.x = 0.01 * z;
      ball.position.set(0.3, heightAt(z) + 1.2, z + 0.4);
      for (const { object, mixer } of characters) {
        object.position.set(0, heightAt(z), z);
        mixer?.update(1 / 60);
      }
      walker.Hx = 0.1 * z;
      walker
        .set("gaze.weight", z / 6)
        .takeSnapshot(snapshot)
        .update(1 / 60)
        .rollBack(snapshot)
        .update(1 / 60);
      asker.setTarget("hands.left", ball.position).update(1 / 60);
      crowd.update(1 / 60);
      walker.hurtBoxes()[0].overlaps(boxer.activeBoxes()[0]);
      helper.updateMatrixWorld();
    }
  };
}
