/** Goals, interactions, weapons and impulses, in the order that `src/actions.rs` reads them. */

import { PARTS } from "../wasm/names.js";
import type { Goal, Part, QuatLike, Side, Vec3Like } from "./types.js";
import { wire } from "./wire.js";

/** @internal */
export const GOAL_SIZE = 16;
/** @internal */
export const NO_SHIFT: Vec3Like = { x: 0, y: 0, z: 0 };
/** @internal */
export const NO_TURN: QuatLike = { x: 0, y: 0, z: 0, w: 1 };

/**
 * Sends a hand, or both, to an object. The head looks first. The palm travels on an arc, with the body's help if the arm
 * is too short, and the fingers then close on the goal's grip.
 */
export interface Interaction<Target = Vec3Like | Goal> {
  /** Where the left palm goes. */
  readonly left?: Target | undefined;
  /** Where the right palm goes. */
  readonly right?: Target | undefined;
  /** The seconds until it arrives; or with a `clip`, that clip's time on arrival. Default 1. */
  readonly time?: number | undefined;
  /** The name of one of the rig's clips. Default: none. */
  readonly clip?: string | undefined;
  /** Whether the hands take the object with them on arrival, in place of following it. Default false. */
  readonly carry?: boolean | undefined;
  /** Whether the gaze goes to the object until the hand arrives. Default true. */
  readonly look?: boolean | undefined;
}

/** A muzzle that is fixed to a joint. The barrel runs along its +Z. */
export interface Weapon {
  /** An index into the skeleton. */
  readonly joint: number;
  /** In that joint's space. */
  readonly position: Vec3Like;
  /** In that joint's space. Default: no turn. */
  readonly orientation?: QuatLike | undefined;
}

/** A hit on a part, or a recoil of the weapon. It moves the body and springs back. */
export interface Impulse {
  /** The part that is hit. Default: none, for a recoil. */
  readonly part?: Part | undefined;
  /** About how far the part moves at its peak, in world space. */
  readonly shift?: Vec3Like | undefined;
  /** How it turns at its peak, about the world's axes. */
  readonly turn?: QuatLike | undefined;
  /** For a recoil, the radians by which the barrel rises. */
  readonly recoil?: number | undefined;
  /** The seconds until it is gone. Default 0.6, and 0.3 for a recoil. */
  readonly duration?: number | undefined;
}

/** A hand's palm, with the axes that a goal's orientation has: the fingers along +Y, and the palm facing +Z. */
export interface Palm {
  /** The index of the hand's joint. */
  readonly joint: number;
  /** In that joint's space. */
  readonly position: Vec3Like;
  /** In that joint's space. */
  readonly orientation: QuatLike;
}

/** @internal */
export function isRight(side: Side): boolean {
  if (side !== "left" && side !== "right") throw new TypeError(`a side is "left" or "right", not "${side}"`);
  return side === "right";
}

/** @internal */
export function findPart(part: Part): number {
  const index = PARTS.indexOf(part);
  if (index < 0) throw new Error(`there is no part "${part}"\n  they have their VRM names, such as "leftUpperArm"`);
  return index;
}

/** @internal */
export function putGoal(target: Vec3Like | Goal): void {
  const goal = "position" in target ? target : undefined;
  wire.putVector(goal ? goal.position : (target as Vec3Like));
  wire.putOptionalRotation(goal?.orientation).putOptionalVector(goal?.pole);
  wire.heap[wire.at++] = goal?.joint ?? -1;
  wire.putFlag(goal?.openHand ?? false);
  const grip = goal?.grip;
  wire.heap[wire.at++] = grip ? Number(!("bar" in grip)) : -1;
  if (grip) wire.heap[wire.at] = "bar" in grip ? grip.bar : grip.ball;
  wire.skip(1);
}

/** @internal */
export function putInteraction({ left, right, time, clip }: Interaction, clips: readonly { name: string }[]): void {
  if (!left && !right) throw new TypeError("an interaction needs a goal for the `left` or the `right` hand");
  let index = clip === undefined ? -1 : 0;
  while (index >= 0 && clips[index]?.name !== clip) {
    if (++index >= clips.length) throw new Error(`there is no clip "${clip}" in the rig`);
  }
  wire.send(2 * GOAL_SIZE + 4);
  putOptionalGoal(left);
  putOptionalGoal(right);
  wire.heap[wire.at++] = index;
  wire.heap[wire.at++] = time ?? 1;
}

function putOptionalGoal(target: Vec3Like | Goal | undefined): void {
  wire.putFlag(Boolean(target));
  putGoal(target ?? NO_SHIFT);
}

/** @internal */
export function putImpulse(impulse: Impulse): void {
  if ((impulse.part === undefined) === (impulse.recoil === undefined)) {
    throw new TypeError("an impulse needs either a `part` or a `recoil`");
  }
  wire.send(9).putVector(impulse.shift ?? NO_SHIFT);
  if (impulse.recoil !== undefined) wire.heap[wire.at - 3] = impulse.recoil;
  wire.putRotation(impulse.turn ?? NO_TURN).putFlag(impulse.duration !== undefined);
  if (impulse.duration !== undefined) wire.heap[wire.at] = impulse.duration;
}
