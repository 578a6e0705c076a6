/** What the tests in Node share. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { Character, type CharacterOptions, createMannequin, type Part } from "surefoot/three";
import * as THREE from "three";
import type { Figures } from "./meter.js";

export const DT = 1 / 60;

export function near(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Asserts a limit, unless SUREFOOT_FIGURES names a file for it, which is then held against the known failures. */
export function hold(name: string, figure: number, limit: number): void {
  const file = process.env.SUREFOOT_FIGURES;
  if (file && Number.isFinite(figure)) appendFileSync(file, `${JSON.stringify([name, figure, limit])}\n`);
  else assert.ok(figure <= limit, `${name} is ${figure}, over ${limit}`);
}

export function summary({ sink, slide, stances }: Figures): string {
  return `sink ${sink.toFixed(1)} mm, slide ${slide.toFixed(1)} mm, in ${stances} stances`;
}

export function assertClimbed(figures: Figures): void {
  assert.ok(figures.sink <= 20 && figures.slide <= 30 && figures.stances >= 4, summary(figures));
  assert.equal(figures.liveFrames, 0, "the feet fell back to live mode");
  assert.equal(figures.top, 8);
}

/** Runs the command line's `surefoot`. */
export function surefoot(...words: string[]): void {
  execFileSync(process.env.SUREFOOT ?? "surefoot", words);
}

/** A slab whose top is at this height. */
export function slab(top = 0, size = 40): THREE.Mesh {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(size, 0.1, size).translate(0, -0.05, 0));
  mesh.position.y = top;
  return mesh;
}

/** A mannequin that plays a clip, or none. */
export class Actor {
  readonly model: THREE.Object3D;
  readonly mixer: THREE.AnimationMixer;
  readonly character: Character;

  constructor(clip?: string, options: CharacterOptions = {}, model: THREE.Object3D = createMannequin()) {
    this.model = model;
    this.mixer = new THREE.AnimationMixer(model);
    this.character = new Character(model, { mixer: this.mixer, ...options });
    const found = clip && THREE.AnimationClip.findByName(this.character.rig.animations as THREE.AnimationClip[], clip);
    if (found) this.mixer.clipAction(found).play();
  }

  /** Runs frames, going along Z at `speed`. */
  run(frames: number, speed = 0, dt = DT): this {
    for (let frame = 0; frame < frames; frame++) {
      this.model.position.z += speed * dt;
      this.mixer.update(dt);
      this.character.update(dt);
    }
    return this;
  }

  bone(part: Part): THREE.Object3D {
    return this.character.getBone(part) ?? assert.fail(`no ${part}`);
  }

  at(part: Part): THREE.Vector3 {
    return this.bone(part).getWorldPosition(new THREE.Vector3());
  }

  /** Every number of every bone. */
  numbers(): number[] {
    return this.character.bones.flatMap((bone) => [...bone.position, ...bone.quaternion, ...bone.scale]);
  }
}
