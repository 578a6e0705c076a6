/**
 * Values that are written again and again. They are classes, since an engine stores a field unboxed only while every
 * object of that shape has held a number in it, and the host's own `{x, y, z}` objects need not have.
 */

import type { QuatLike, TransformLike, Vec3Like } from "./types.js";

/** A point or a direction. */
export class Vec3 implements Vec3Like {
  x = 0;
  y = 0;
  z = 0;

  /** Takes the coordinates of another. */
  copy(other: Vec3Like): this {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
    return this;
  }
}

/** A rotation. */
export class Quat implements QuatLike {
  x = 0;
  y = 0;
  z = 0;
  w = 1;

  /** Takes the coordinates of another. */
  copy(other: QuatLike): this {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
    this.w = other.w;
    return this;
  }
}

/** A scale, then a rotation, then a translation. It starts as the identity. */
export class Transform implements TransformLike {
  readonly position = new Vec3();
  readonly quaternion = new Quat();
  readonly scale = new Vec3().copy({ x: 1, y: 1, z: 1 });

  /** Takes the values of another. */
  copy(other: TransformLike): this {
    this.position.copy(other.position);
    this.quaternion.copy(other.quaternion);
    this.scale.copy(other.scale);
    return this;
  }
}

/** How many numbers a joint takes in a pose array: its position, its quaternion and its scale. */
export const JOINT_SIZE = 10;

/** @internal */
export function transformNumbers({ position, quaternion, scale }: TransformLike): number[] {
  return [...vectorNumbers(position), ...rotationNumbers(quaternion), ...vectorNumbers(scale)];
}

/** @internal */
export function vectorNumbers({ x, y, z }: Vec3Like): number[] {
  return [x, y, z];
}

/** @internal */
export function rotationNumbers({ x, y, z, w }: QuatLike): number[] {
  return [x, y, z, w];
}
