/** Pose files, hand shapes and moves. Each fits any humanoid. */

import * as wasm from "../wasm/surefoot.js";
import { fileBytes } from "./convert.js";
import { Owned, requireModule } from "./module.js";
import type { Rig } from "./rig.js";
import type { Clip, FlatPose, JsonFile, Side } from "./types.js";

/** What a pose file holds. `JSON.stringify` gives the file. */
export type Pose = Record<string, unknown>;

/** A pose file as every flat key, zeros included, so that a tween to it ends in that pose from any other. */
export function flatPose(pose: JsonFile): FlatPose {
  return JSON.parse(wasm.flat_pose(fileBytes(pose)));
}

/** A hand shape, such as `fist`, as the flat keys of one hand's fingers. */
export function flatHand(side: Side, shape: string): Partial<FlatPose> {
  requireModule();
  return JSON.parse(wasm.flat_hand(side, shape));
}

/** The same pose with left and right exchanged. */
export function mirrorPose(pose: JsonFile): Pose {
  return JSON.parse(wasm.mirror_pose(fileBytes(pose)));
}

/** The pose `amount` of the way from one to another, part by part. A `Move` also holds their pins still. */
export function blendPoses(from: JsonFile, to: JsonFile, amount: number): Pose {
  return JSON.parse(wasm.blend_poses(fileBytes(from), fileBytes(to), amount));
}

/** Adds the hand shapes of a file to those that poses can name, each replacing any of its name. */
export function addHandShapes(file: JsonFile): void {
  wasm.add_hand_shapes(fileBytes(file));
}

/** The name of every hand shape, the built-in ones first. */
export function handShapes(): string[] {
  requireModule();
  return wasm.hand_shape_names();
}

/** A timed list of poses, with boxes that are active for parts of it, ready to play on one rig's characters. */
export class Move {
  /** The rig whose characters can play it. */
  readonly rig: Rig;
  /** May be empty. */
  readonly name: string;
  /** The time of its last pose, in seconds. */
  readonly duration: number;
  /** The name of each of its boxes. */
  readonly boxNames: readonly string[];
  /** @internal */
  readonly owned: Owned<wasm.RawMove>;

  /** Reads a move file. With `mirrored`, left and right are exchanged. */
  constructor(rig: Rig, file: JsonFile, { mirrored = false }: { readonly mirrored?: boolean } = {}) {
    this.rig = rig;
    this.owned = new Owned("move", () => new wasm.RawMove(rig.owned.raw, fileBytes(file), mirrored));
    ({ name: this.name, duration: this.duration, boxes: this.boxNames } = JSON.parse(this.owned.raw.describe()));
  }

  /** A clip with `fps` keys a second, 30 by default, and more wherever a pin would slip between them. */
  bake(fps = 30): Clip {
    return JSON.parse(this.owned.raw.bake(fps));
  }

  /** Frees its memory, once no character plays it. */
  dispose(): void {
    this.owned.dispose();
  }
}
