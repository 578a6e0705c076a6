/** Plain data that the package takes and gives. */

import type { FLAT_KEYS, PARTS } from "../wasm/names.js";

/** A point or a direction. A three.js `Vector3` is one. */
export interface Vec3Like {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A rotation. A three.js `Quaternion` is one. */
export interface QuatLike extends Vec3Like {
  readonly w: number;
}

/** A scale, then a rotation, then a translation. A three.js `Object3D` is one. */
export interface TransformLike {
  readonly position: Vec3Like;
  readonly quaternion: QuatLike;
  readonly scale: Vec3Like;
}

/** The character's own left or right. */
export type Side = "left" | "right";

/** A part of a humanoid, as VRM 1.0 names them. */
export type Part = (typeof PARTS)[number];

/** One number of a pose, such as `Hx`: capitals for the part, and a small letter for the axis. */
export type FlatKey = (typeof FLAT_KEYS)[number];

/** A pose as numbers: radians for turns, and leg lengths for the offset and the pivot's place. */
export type FlatPose = Record<FlatKey, number>;

/** Something that can be given a target. These are the starts of their parameters' names. */
export type Effector =
  "gaze" | "aim" | `hands.${Side}` | `reach.${`${Side}${"Hand" | "Foot"}` | "head"}` | `chains.${string}`;

/** A JSON file: its text, its bytes, or what `JSON.parse` makes of it. */
export type JsonFile = string | Uint8Array | ArrayBuffer | object;

/** One joint of a skeleton. */
export interface Joint {
  /** May be empty, or shared with another joint. */
  readonly name: string;
  /** The index of its parent, which comes before it. */
  readonly parent: number | null;
  /** Relative to its parent, in the pose in which the skin was bound. */
  readonly rest: TransformLike;
}

/** The vertices of one mesh, from which soles, palms and boxes are measured. */
export interface Skin {
  /** Three numbers a vertex, in model space with the skeleton at rest. */
  readonly positions: ArrayLike<number>;
  /** Four indices into the skeleton a vertex. */
  readonly joints: ArrayLike<number>;
  /** Each of those joints' shares. */
  readonly weights: ArrayLike<number>;
}

/** The keys of one property of one joint. */
export interface Track {
  /** An index into the skeleton. */
  readonly joint: number;
  /** What it animates, relative to the joint's parent. */
  readonly property: keyof TransformLike;
  /** In seconds, in order. */
  readonly times: ArrayLike<number>;
  /** Three or four numbers a key. A cubic key has a slope in, a value and a slope out, as in glTF. */
  readonly values: ArrayLike<number>;
  /** Default `linear`. */
  readonly interpolation?: "step" | "linear" | "cubic";
}

/** An animation. Its times count from its first key. */
export interface Clip {
  /** What a rig file calls it. */
  readonly name: string;
  /** Joints that have no track stay at rest. */
  readonly tracks: readonly Track[];
}

/** What a parameter holds. `null` is no target, or no choice made. */
export type Value = number | boolean | string | Vec3Like | QuatLike | null;

/** A weight, a target or a setting that goes by a name, such as `gaze.weight`. */
export interface Parameter {
  /** Its behaviour, then its own name, with full stops between. */
  readonly name: string;
  /** Its type. Later releases may add more. */
  readonly kind: "number" | "whole" | "flag" | "point" | "direction" | "rotation" | "joint" | "choice";
  /** The words that a `choice` takes. */
  readonly choices: readonly string[];
  /** The least and the greatest value of a number that has such limits. */
  readonly range: readonly [number, number] | null;
  /** Such as `radians` or `leg lengths`; empty if it has none. */
  readonly unit: string;
  /** A line that says what it does. */
  readonly help: string;
  /** Whether each character has its own, all share it, or it is given when the rig is built. */
  readonly scope: "character" | "rig" | "build";
  /** Whether it takes `null`. */
  readonly optional: boolean;
  /** What resets it. */
  readonly default: Value;
}

/** A target with more than a position. It is in world space, unless it has a `joint`. */
export interface Goal {
  /** For a hand, the middle of its palm. */
  readonly position: Vec3Like;
  /** With the identity, either hand has its fingers along +Y and its palm facing +Z. Default: as animated. */
  readonly orientation?: QuatLike | undefined;
  /** A point that the elbow or the chain bends towards. Default: the side that it is animated on. */
  readonly pole?: Vec3Like | undefined;
  /** The index of the character's own joint in whose space the rest is, as that joint is in the same step. */
  readonly joint?: number | undefined;
  /** Whether a hand opens its fingers. Default false. */
  readonly openHand?: boolean | undefined;
  /** What a hand closes its fingers round once it is there, each until it touches. Default: nothing. */
  readonly grip?: Grip | undefined;
}

/** The radius, in world units, of a handle that lies across the palm or of a ball that touches its middle. */
export type Grip = { readonly bar: number } | { readonly ball: number };
