/** Where an object is in the world. */

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { TransformLike } from "../types.js";

export class WorldPlace implements TransformLike {
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();
  readonly scale = new Vector3();
  readonly #matrix = new Matrix4().multiplyScalar(0);

  /** Finds the object as it is now, not as it was last drawn. Says whether it has moved. */
  update(object: Object3D): boolean {
    object.updateWorldMatrix(true, false);
    if (this.#matrix.equals(object.matrixWorld)) return false;
    this.#matrix.copy(object.matrixWorld).decompose(this.position, this.quaternion, this.scale);
    // `decompose` answers a flattened matrix with a scale of 1.
    if (this.#matrix.determinant() === 0) this.scale.setScalar(0);
    return true;
  }

  /** Whether it is finite, and not scaled to nothing. */
  get isUsable(): boolean {
    const volume = Math.fround(this.scale.x * this.scale.y * this.scale.z);
    return volume !== 0 && Number.isFinite(volume + Math.fround(this.position.x + this.position.y + this.position.z));
  }
}
