/** A target that is an object in the scene. */

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Goal, Grip } from "../types.js";

/** How a character follows an object. */
export interface FollowOptions {
  /** Whether the hand or the chain's tip turns with the object. Default false. */
  readonly orientation?: boolean;
  /** An object that the elbow or the chain bends towards. Default: the side that it is animated on. */
  readonly pole?: Object3D;
  /** Whether a hand opens its fingers. Default false. */
  readonly openHand?: boolean;
  /** What a hand closes its fingers round. Default: nothing. */
  readonly grip?: Grip | undefined;
}

const place = new Matrix4();
const unusedScale = new Vector3();
const unusedTurn = new Quaternion();

/** @internal */
export class Follower implements Goal {
  readonly position = new Vector3();
  readonly orientation: Quaternion | undefined;
  readonly pole: Vector3 | undefined;
  readonly openHand: boolean;
  readonly grip: Grip | undefined;
  joint: number | undefined;
  readonly #object: Object3D;
  readonly #poleObject: Object3D | undefined;

  constructor(object: Object3D, { orientation = false, pole, openHand = false, grip }: FollowOptions) {
    this.#object = object;
    this.#poleObject = pole;
    this.orientation = orientation ? new Quaternion() : undefined;
    this.pole = pole && new Vector3();
    this.openHand = openHand;
    this.grip = grip;
  }

  /** What the character itself carries is found from the joint that carries it, and so is never a frame late. */
  update(joints: ReadonlyMap<Object3D, number>): this {
    let carrier: Object3D | null = this.#object;
    place.identity();
    for (; carrier && !joints.has(carrier); carrier = carrier.parent) {
      if (carrier.matrixAutoUpdate) carrier.updateMatrix();
      place.premultiply(carrier.matrix);
    }
    this.joint = carrier ? joints.get(carrier) : undefined;
    place.decompose(this.position, this.orientation ?? unusedTurn, unusedScale);
    if (this.pole && this.#poleObject) {
      this.#poleObject.getWorldPosition(this.pole);
      carrier?.worldToLocal(this.pole);
    }
    return this;
  }
}
