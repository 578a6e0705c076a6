/** Editing a pose, with pins that hold. */

import { RawPoser } from "../wasm/surefoot.js";
import type { Character } from "./character.js";
import { fileBytes, floats } from "./convert.js";
import { Quat, rotationNumbers, vectorNumbers } from "./math.js";
import { Owned } from "./module.js";
import type { Pose } from "./poses.js";
import type { Rig } from "./rig.js";
import type { JsonFile, Part, QuatLike, Side, TransformLike, Vec3Like } from "./types.js";

/** A part, or the point on the floor that the whole character goes with. */
export type Handle = Part | "pivot";
/** An arm or a leg. */
export type Limb = `${Side}${"Arm" | "Leg"}`;
/** What can be pinned. */
export type Pin = `${Side}${"Hand" | "Foot"}`;

/** How far short of what was asked an edit stopped, in model units and in radians. */
export interface Miss {
  /** In model units. */
  readonly distance: number;
  /** In radians. */
  readonly angle: number;
}

/** Where full-body reach pulls a part. */
export interface ReachTarget {
  /** In model space. */
  readonly position: Vec3Like;
  /** In model space. Default: free. */
  readonly orientation?: QuatLike;
  /** How hard it pulls, from 0 to 1. Default 1. */
  readonly weight?: number;
}

/** How an arm or a leg lies. */
export interface LimbControls {
  /** From the shoulder or hip to the wrist or ankle, in model space. */
  readonly direction: Vec3Like;
  /** Radians about that line. At 0 a hanging limb has its knee forward or its elbow back. */
  readonly swivel: number;
  /** From 0, fully bent, to 100, straight. */
  readonly extension: number;
  /** Radians about the upper bone, from the plane of the bend. */
  readonly upperTwist: number;
  /** Radians about the lower bone, from the plane of the bend. */
  readonly lowerTwist: number;
}

/**
 * One humanoid being posed. Pinned hands and feet stay where they are through every edit. Points, offsets and turns are
 * in model space. Show the result with `character.setPose(poser.getPose())`.
 */
export class Poser {
  readonly #owned: Owned<RawPoser>;

  /** Starts in the neutral stance, with nothing pinned. */
  constructor(rig: Rig) {
    this.#owned = new Owned("poser", () => new RawPoser(rig.owned.raw));
  }

  /** The hands and feet that are held where they are now. */
  get pins(): readonly Pin[] {
    return this.#owned.raw.pins() as Pin[];
  }

  set pins(pins: readonly Pin[]) {
    this.#owned.raw.set_pins([...pins]);
  }

  /** Whether a limb that is too short for a move stretches, instead of stopping it. Default false. */
  get stretchy(): boolean {
    return this.#owned.raw.is_stretchy();
  }

  set stretchy(isStretchy: boolean) {
    this.#owned.raw.set_stretchy(isStretchy);
  }

  /** The portable pose, with its pins and hand shapes. */
  getPose(): Pose {
    return JSON.parse(this.#owned.raw.pose());
  }

  /** Takes on a portable pose, with its pins and hand shapes. */
  setPose(pose: JsonFile): this {
    this.#owned.raw.set_pose(fileBytes(pose));
    return this;
  }

  /** Starts from the joints that a character of the same rig had after its last update. */
  copyJoints(character: Character): this {
    this.#owned.raw.copy_joints(character.owned.raw);
    return this;
  }

  /** Where a handle is, and how it has turned from the neutral stance. `null` if the character lacks it. */
  locate(handle: Handle): TransformLike | null {
    return JSON.parse(this.#owned.raw.locate(handle));
  }

  /** The pivot and the hips take the body along, a hand or foot bends its limb, and a knee or elbow swivels. */
  moveBy(handle: Handle, offset: Vec3Like): Miss {
    return JSON.parse(this.#owned.raw.move_by(handle, floats(vectorNumbers(offset))));
  }

  /** Turns a handle about its own joint, stopping where a pin would be lost. */
  turn(handle: Handle, turn: QuatLike): Miss {
    return JSON.parse(this.#owned.raw.turn(handle, floats(rotationNumbers(turn))));
  }

  /** As `turn`, by radians about the handle's own axes, in the order `YXZ`. */
  turnByAngles(handle: Handle, angles: Vec3Like): Miss {
    return JSON.parse(this.#owned.raw.turn_by_angles(handle, floats(vectorNumbers(angles))));
  }

  /** Pulls parts to targets with the whole body. Gives how far each one missed, in model units. */
  reach(targets: Partial<Record<Part, ReachTarget>>): Partial<Record<Part, number>> {
    const numbers = Object.values(targets).flatMap(({ position, weight = 1, orientation }) => [
      ...vectorNumbers(position),
      weight,
      Number(Boolean(orientation)),
      ...rotationNumbers(orientation ?? new Quat()),
    ]);
    return JSON.parse(this.#owned.raw.reach(Object.keys(targets), floats(numbers)));
  }

  /** How a limb lies. `null` if the character lacks it. */
  getLimb(limb: Limb): LimbControls | null {
    return JSON.parse(this.#owned.raw.limb(limb));
  }

  /** Turns a limb's two bones to match. A pinned hand or foot takes its pin along. */
  setLimb(limb: Limb, { direction, swivel, extension, upperTwist, lowerTwist }: LimbControls): this {
    this.#owned.raw.set_limb(limb, floats([...vectorNumbers(direction), swivel, extension, upperTwist, lowerTwist]));
    return this;
  }

  /** Points a knee or elbow, in radians. The hand or foot stays where it is. */
  setSwivel(limb: Limb, swivel: number): this {
    this.#owned.raw.set_swivel(limb, swivel);
    return this;
  }

  /** Bends a limb along its own line, from 0 to 100. If it is pinned, the hips move. Gives the extension that results. */
  setExtension(limb: Limb, extension: number): number {
    return this.#owned.raw.set_extension(limb, extension);
  }

  /** Puts the fingers of one hand in a shape, such as `fist`. */
  setHand(side: Side, shape: string): this {
    this.#owned.raw.set_hand(side, shape);
    return this;
  }

  /** Exchanges left and right, pins included. */
  mirror(): this {
    this.#owned.raw.mirror();
    return this;
  }

  /** Raises or lowers the body until its lowest point touches the floor. Gives how far it fell, in model units. */
  dropToGround(): number {
    return this.#owned.raw.drop_to_ground();
  }

  /** Frees its memory. */
  dispose(): void {
    this.#owned.dispose();
  }
}
