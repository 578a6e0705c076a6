/** The built-in figure, as plain data. */

import * as wasm from "../wasm/surefoot.js";
import { requireModule } from "./module.js";
import type { Clip, Joint, Skin } from "./types.js";

/** Every face of the mannequin that has one colour. It is meant to be shaded flat. */
export interface MannequinSurface extends Skin {
  /** What its material is called. */
  readonly name: string;
  /** Linear red, green and blue. */
  readonly color: readonly [number, number, number];
  /** Three indices a triangle, anticlockwise from outside. */
  readonly triangles: readonly number[];
}

/** The mannequin's parts, from which a `Rig` can be built. */
export interface MannequinData {
  /** Parents first, with their VRM names. */
  readonly joints: readonly Joint[];
  /** One surface for each colour. */
  readonly skin: readonly MannequinSurface[];
  /** `idle`, `walk`, `run` and `jump`, all on the spot. */
  readonly clips: readonly Clip[];
}

/** A mannequin `height` tall, in any unit and 1.75 by default. +Y is up, and it faces +Z. */
export function mannequinData(height = 1.75): MannequinData {
  requireModule();
  return JSON.parse(wasm.mannequin(height));
}
