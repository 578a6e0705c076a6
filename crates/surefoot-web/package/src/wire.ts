/** The buffer of numbers that both sides read and write. `src/wire.rs` is the other side. */

import { last_failure, request } from "../wasm/surefoot.js";
import type { Quat, Vec3 } from "./math.js";
import { requireModule } from "./module.js";
import type { QuatLike, TransformLike, Vec3Like } from "./types.js";

/** No method takes or gives a fraction, which an engine might put on its heap: use `heap[at++]` for one. */
class Wire {
  heap = new Float32Array(0);
  at = 0;

  /** Starts to read what a call has answered. */
  receive(address: number): this {
    // Memory that grows leaves the old view empty.
    if (this.heap.length === 0) this.heap = new Float32Array(requireModule().buffer);
    this.at = address;
    return this;
  }

  /** Starts to write the numbers that the next call reads. */
  send(length: number): this {
    return this.receive(request(length));
  }

  putFlag(flag: boolean): this {
    this.heap[this.at++] = flag ? 1 : 0;
    return this;
  }

  putArray(numbers: Float32Array): this {
    this.heap.set(numbers, this.at);
    this.at += numbers.length;
    return this;
  }

  putVector(vector: Vec3Like): this {
    this.heap[this.at++] = vector.x;
    this.heap[this.at++] = vector.y;
    this.heap[this.at++] = vector.z;
    return this;
  }

  putRotation(rotation: QuatLike): this {
    this.heap[this.at++] = rotation.x;
    this.heap[this.at++] = rotation.y;
    this.heap[this.at++] = rotation.z;
    this.heap[this.at++] = rotation.w;
    return this;
  }

  putTransform(transform: TransformLike): this {
    return this.putVector(transform.position).putRotation(transform.quaternion).putVector(transform.scale);
  }

  /** Four numbers: a flag, and room for the vector. */
  putOptionalVector(vector: Vec3Like | null | undefined): this {
    return vector ? this.putFlag(true).putVector(vector) : this.putFlag(false).skip(3);
  }

  /** Five numbers: a flag, and room for the rotation. */
  putOptionalRotation(rotation: QuatLike | undefined): this {
    return rotation ? this.putFlag(true).putRotation(rotation) : this.putFlag(false).skip(4);
  }

  skip(count: number): this {
    this.at += count;
    return this;
  }

  takeIndex(): number {
    return this.heap[this.at++] | 0;
  }

  takeId(): number {
    return (this.takeIndex() << 16) | this.takeIndex();
  }

  takeArray(into: Float32Array): this {
    const { heap, at } = this;
    for (let index = 0; index < into.length; index++) into[index] = heap[at + index];
    return this.skip(into.length);
  }

  takeVector(into: Vec3): this {
    into.x = this.heap[this.at++];
    into.y = this.heap[this.at++];
    into.z = this.heap[this.at++];
    return this;
  }

  takeRotation(into: Quat): this {
    into.x = this.heap[this.at++];
    into.y = this.heap[this.at++];
    into.z = this.heap[this.at++];
    into.w = this.heap[this.at++];
    return this;
  }
}

export const wire = new Wire();

/** Throws the error of a call that only says whether it succeeded. */
export function check(hasSucceeded: boolean): void {
  if (!hasSucceeded) throw new Error(last_failure());
}

/** A list that is read off the wire again and again, into the same objects. */
export class ReusedList<Item> {
  readonly #make: () => Item;
  readonly #items: Item[] = [];
  /** One for each length, since an array that is emptied gives up its storage. */
  readonly #lists: Item[][] = [];

  constructor(make: () => Item) {
    this.#make = make;
  }

  /** Reads how many items there are, and gives that many for the caller to fill in. */
  take(): readonly Item[] {
    const count = wire.takeIndex();
    while (this.#items.length < count) this.#items.push(this.#make());
    this.#lists[count] ??= this.#items.slice(0, count);
    return this.#lists[count];
  }
}
