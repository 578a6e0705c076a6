/** Sends a three.js character up stairs, and measures its skinned feet. It asks the rig only for legs and a speed. */

import { Character, type CharacterOptions, Ground } from "surefoot/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { footVertices, LEG } from "./take.js";

// Lengths are in metres, and each character's stairs and figures are scaled to its leg.
const [RISE, TREAD, STEPS, FIRST_RISER] = [0.17, 0.3, 8, 2];
/** A foot that the clip has this near the floor may bear weight. */
const LOW = 0.015;
/** Points this near a foot's lowest are in contact too. */
const TOUCHING = 0.02;
const DT = 1 / 60;

export interface Climb extends CharacterOptions {
  clip: string;
  /** Where the stairs are. */
  origin?: THREE.Vector3;
  /** Changes the character before it sets off. */
  prepare?: (character: Character, ground: Ground) => void;
}

export interface Figures {
  /** The deepest that a foot is in the stairs, beyond what the clip does on flat ground, in millimetres. */
  sink: number;
  /** How far a foot that bears weight slips in the worst step, in millimetres. */
  slide: number;
  stances: number;
  /** Frames in which the feet did not follow the clip's steps. */
  liveFrames: number;
  /** How many stairs up the last footstep was. */
  top: number;
}

export function stairs(): THREE.Group {
  const slab = (start: number, top: number) => {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(6, 1, 20));
    mesh.position.set(0, top - 0.5, start + 10);
    return mesh;
  };
  const steps = Array.from({ length: STEPS }, (_, step) => slab(FIRST_RISER + step * TREAD, (step + 1) * RISE));
  return new THREE.Group().add(slab(-5, 0), ...steps);
}

export function heightAt(z: number): number {
  return RISE * THREE.MathUtils.clamp(Math.floor((z - FIRST_RISER) / TREAD) + 1, 0, STEPS);
}

/** Negative inside the stairs, where it is the shortest way out: up, or back through a riser. */
function clearance({ y, z }: THREE.Vector3): number {
  if (y >= heightAt(z) || y < 0) return y - heightAt(z);
  return -Math.min(heightAt(z) - y, z - (FIRST_RISER + Math.floor(y / RISE) * TREAD));
}

/** Gives the world positions of the vertices that a foot moves. */
function footReader(model: THREE.Object3D, footName: string): () => THREE.Vector3[] {
  const vertices = footVertices(model, model.getObjectByName(footName) ?? new THREE.Bone());
  if (vertices.length === 0) throw new Error(`no vertex follows ${footName}`);
  return () => vertices.map((read) => read());
}

/** One foot in one frame: as the clip has it on flat ground, and as it is on the stairs. */
interface Sample {
  input: THREE.Vector3[];
  output: THREE.Vector3[];
}

export function climb(
  model: THREE.Object3D,
  { clip, origin = new THREE.Vector3(), prepare, ...options }: Climb,
): Figures {
  // The twin plays the same clip on flat ground with no IK, and so tells when a foot bears weight.
  const pair = [clone(model), model];
  const index = model.animations.findIndex(({ name }) => name === clip);
  const mixers = pair.map((each) => new THREE.AnimationMixer(each));
  const character = new Character(model, { mixer: mixers[1], ...options });
  for (const mixer of mixers) mixer.clipAction(model.animations[index]).play();
  const { legLength, legs, clips } = character.rig;
  const unit = (legLength * model.scale.y) / LEG;
  const level = stairs();
  level.position.copy(origin);
  level.scale.setScalar(unit);
  const ground = new Ground(level);
  character.ground = ground;
  prepare?.(character, ground);

  const feet = legs.map((leg) => pair.map((each) => footReader(each, character.bones[leg[leg.length - 1]].name)));
  const samples: Sample[][] = feet.map(() => []);
  const speed = (clips[index].velocity.z * LEG) / legLength;
  if (!(speed > 0.1)) throw new Error(`${clip} does not walk along +Z`);
  // A game that takes no advice, with steps no longer than a tread and a half.
  const pace = Math.min(speed, (3 * TREAD) / model.animations[index].duration);
  let [liveFrames, top] = [0, 0];
  character.addEventListener("footPlanted", ({ position }) => {
    top = Math.round((position.y - origin.y) / unit / RISE);
  });
  for (let z = 0; z < FIRST_RISER + STEPS * TREAD + 1.5; z += pace * DT) {
    for (const each of pair)
      each.position
        .set(0, each === model ? heightAt(z) : 0, z)
        .multiplyScalar(unit)
        .add(origin);
    for (const mixer of mixers) mixer.update(DT);
    liveFrames += Number(!character.update(DT).report.followsClip);
    for (const each of pair) each.updateMatrixWorld();
    feet.forEach((readers, foot) => {
      const [input, output] = readers.map((read) => read().map((point) => point.sub(origin).divideScalar(unit)));
      samples[foot].push({ input, output });
    });
  }
  const slides = samples.flatMap((foot) => stances(foot, speed).map(slide));
  const sink = Math.max(...samples.map(deepest));
  return { sink: 1000 * sink, slide: 1000 * Math.max(...slides), stances: slides.length, liveFrames, top };
}

const lowest = (points: THREE.Vector3[]) =>
  points.reduce((best, point, at) => (point.y < points[best].y ? at : best), 0);
const height = ({ input }: Sample) => input[lowest(input)].y;

function deepest(foot: Sample[]): number {
  // The clip's own sinking excuses the same depth three frames earlier or later.
  const own = (frame: number) => Math.max(0, ...foot.slice(Math.max(frame - 3, 0), frame + 4).map((at) => -height(at)));
  return Math.max(0, ...foot.map(({ output }, frame) => -Math.min(...output.map(clearance)) - own(frame)));
}

/** The runs of frames in which the clip has a foot low and nearly still, without scuffs and without their ends. */
function stances(foot: Sample[], speed: number): Sample[][] {
  const ceiling = Math.max(Math.min(...foot.map(height)), 0) + LOW;
  const runs: Sample[][] = [[]];
  foot.slice(1).forEach((sample, before) => {
    const at = lowest(sample.input);
    const isStill = sample.input[at].z - foot[before].input[at].z < 0.5 * speed * DT;
    if (height(sample) < ceiling && isStill) runs[runs.length - 1].push(sample);
    else runs.push([]);
  });
  const longest = Math.max(...runs.map((run) => run.length));
  return runs.filter((run) => run.length > 0.6 * longest).map((run) => run.slice(2, -2));
}

/** A foot may roll, so each frame counts the steadiest of its points that are in contact. */
function slide(stance: Sample[]): number {
  const slips = stance.slice(1).map(({ output }, before) => {
    const was = stance[before].output;
    const gap = Math.min(...was.map(clearance));
    const moves = was.map((point, at) => Math.hypot(output[at].x - point.x, output[at].z - point.z));
    return Math.min(...moves.filter((_, at) => clearance(was[at]) <= gap + TOUCHING));
  });
  return slips.reduce((sum, slip) => sum + slip, 0);
}
