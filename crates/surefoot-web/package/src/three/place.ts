/** Where an object is in the world. */

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { RootMove } from "../root-motion.js";
import type { TransformLike } from "../types.js";

export class WorldPlace implements TransformLike {
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();
  readonly scale = new Vector3();
  readonly matrix = new Matrix4().multiplyScalar(0);

  /** Finds the object as it is now, not as it was last drawn. Says whether it has moved. */
  update(object: Object3D): boolean {
    object.updateWorldMatrix(true, false);
    if (this.matrix.equals(object.matrixWorld)) return false;
    this.matrix.copy(object.matrixWorld).decompose(this.position, this.quaternion, this.scale);
    // `decompose` answers a flattened matrix with a scale of 1.
    if (this.matrix.determinant() === 0) this.scale.setScalar(0);
    return true;
  }

  /** Whether it is finite, and not scaled to nothing. */
  get isUsable(): boolean {
    const volume = Math.fround(this.scale.x * this.scale.y * this.scale.z);
    return volume !== 0 && Number.isFinite(volume + Math.fround(this.position.x + this.position.y + this.position.z));
  }
}

const [fromParent, toParent] = [new Matrix4(), new Matrix4()];
const [axis, point] = [new Vector3(), new Vector3()];
const turn = new Quaternion();

/** Moves an object, whose world matrix is up to date, and turns it about its own origin. */
export function moveInWorld(object: Object3D, { translation, rotation }: RootMove): void {
  if (object.parent) fromParent.copy(object.parent.matrixWorld);
  else fromParent.identity();
  toParent.copy(fromParent.setPosition(0, 0, 0)).invert();
  object.position.add(point.copy(translation).applyMatrix4(toParent));
  // A mirror turns the other way.
  const sine = axis.copy(rotation).length() * Math.sign(fromParent.determinant());
  axis.transformDirection(toParent).multiplyScalar(sine);
  object.quaternion.premultiply(turn.set(axis.x, axis.y, axis.z, rotation.w)).normalize();
  if (!object.matrixAutoUpdate) object.updateMatrix();
}
