/** Reading and writing the joints' objects. */

import type { Object3D, Quaternion, Vector3 } from "three";
import { JOINT_SIZE } from "../math.js";

/** Where a joint's position, quaternion and scale start among its numbers, and where the last ends. */
const BOUNDS = [0, 3, 7, JOINT_SIZE];

/** One property of one joint. */
interface Slot {
  readonly node: Object3D;
  readonly value: Vector3 | Quaternion;
  readonly start: number;
  readonly end: number;
  /** Whether the object holds our value rather than the host's. */
  isAdjusted: boolean;
}

/**
 * An `AnimationMixer` does not rewrite a value that has not changed, so last frame's adjustment may still be there.
 * A property that is exactly as we left it therefore counts as what the host had in it before.
 */
export class Bones {
  readonly #slots: readonly Slot[];
  readonly #hosts: Float64Array;
  readonly #written: Float64Array;
  readonly #found: Float64Array;

  constructor(nodes: readonly Object3D[]) {
    this.#slots = nodes.flatMap((node, joint) =>
      [node.position, node.quaternion, node.scale].map((value, property) => {
        const [start, end] = [JOINT_SIZE * joint + BOUNDS[property], JOINT_SIZE * joint + BOUNDS[property + 1]];
        return { node, value, start, end, isAdjusted: false };
      }),
    );
    this.#hosts = new Float64Array(JOINT_SIZE * nodes.length);
    this.#written = this.#hosts.slice();
    this.#found = this.#hosts.slice();
  }

  read(animated: Float32Array): void {
    const found = this.#found;
    for (let index = 0; index < this.#slots.length; index++) {
      const slot = this.#slots[index];
      slot.value.toArray(found, slot.start);
      slot.isAdjusted &&= isSame(found, this.#written, slot);
      if (slot.isAdjusted) continue;
      for (let at = slot.start; at < slot.end; at++) this.#hosts[at] = found[at];
    }
    animated.set(this.#hosts);
  }

  /** A property that is not adjusted keeps the host's own double-precision value. */
  write(animated: Float32Array, adjusted: Float32Array): void {
    this.#written.set(adjusted);
    for (let index = 0; index < this.#slots.length; index++) {
      const slot = this.#slots[index];
      const isAdjusted = !isSame(animated, adjusted, slot);
      if (isAdjusted || slot.isAdjusted) {
        slot.value.fromArray(isAdjusted ? this.#written : this.#hosts, slot.start);
        if (!slot.node.matrixAutoUpdate) slot.node.updateMatrix();
      }
      slot.isAdjusted = isAdjusted;
    }
  }
}

function isSame(a: Float32Array | Float64Array, b: Float32Array | Float64Array, slot: Slot): boolean {
  for (let at = slot.start; at < slot.end; at++) {
    if (a[at] !== b[at]) return false;
  }
  return true;
}
