/** Root motion, and warping it, in the order that `src/root_motion.rs` reads and writes it. */

import type { RawCharacter } from "../wasm/surefoot.js";
import { Quat, Vec3 } from "./math.js";
import type { Rig } from "./rig.js";
import type { Part, Vec3Like } from "./types.js";
import { wire } from "./wire.js";

const WARP_SIZE = 11;

/** What one frame of root motion asks of a controller, in world space. The next update reuses it. */
export class RootMove {
  /** How far to move the root. */
  readonly translation = new Vec3();
  /** How to turn it about its own origin. */
  readonly rotation = new Quat();
}

/** How a clip is warped to its target. */
export interface WarpOptions {
  /** The part of the clip that is bent, in seconds from its first key. It arrives at the end. Default: all of it. */
  readonly span?: readonly [number, number] | undefined;
  /** The direction to face by then, in world space. Default: it turns by as much as its way is turned. */
  readonly facing?: Vec3Like | undefined;
  /** The part, or the index of the joint, that arrives. Default: the root. */
  readonly joint?: Part | number | undefined;
  /** Whether it goes to the target's height too. Default true. Turn it off where a controller follows the ground. */
  readonly height?: boolean | undefined;
  /** By what share of its own length the path may be lengthened. Default 0.5. */
  readonly mostStretch?: number | undefined;
}

/** @internal */
export class Warp {
  readonly #clip: number;
  readonly #joint: number;
  readonly #target: Vec3Like;
  readonly #options: WarpOptions;

  constructor(rig: Rig, clip: string | number, target: Vec3Like, options: WarpOptions) {
    this.#clip = typeof clip === "number" ? clip : rig.clips.findIndex(({ name }) => name === clip);
    if (!rig.clips[this.#clip]?.travels) {
      const names = rig.clips.filter(({ travels }) => travels).map(({ name }) => name);
      throw new Error(`the rig has no clip "${clip}" with root motion\n  these have it: ${names.join(", ") || "none"}`);
    }
    const joint = typeof options.joint === "string" ? rig.humanoid[options.joint] : options.joint;
    if (options.joint !== undefined && !rig.joints[joint ?? -1]) throw new Error(`the rig has no "${options.joint}"`);
    this.#joint = joint ?? -1;
    this.#target = target;
    this.#options = options;
  }

  send(raw: RawCharacter): void {
    const { span, facing, height = true, mostStretch } = this.#options;
    wire
      .send(WARP_SIZE)
      .putVector(this.#target)
      .putOptionalVector(facing)
      .putFlag(mostStretch !== undefined);
    wire.heap[wire.at++] = mostStretch ?? 0;
    wire.heap[wire.at++] = span ? span[0] : 0;
    wire.heap[wire.at++] = span ? span[1] : Number.POSITIVE_INFINITY;
    raw.set_warp(this.#clip, this.#joint, height);
  }
}

/** @internal Moves a root that nothing is in the way of. */
export function applyMove({ translation, rotation: a }: RootMove, position: Vec3, b: Quat): void {
  position.x += translation.x;
  position.y += translation.y;
  position.z += translation.z;
  const { x, y, z, w } = b;
  b.x = a.w * x + a.x * w + a.y * z - a.z * y;
  b.y = a.w * y - a.x * z + a.y * w + a.z * x;
  b.z = a.w * z + a.x * y - a.y * x + a.z * w;
  b.w = a.w * w - a.x * x - a.y * y - a.z * z;
}
