/** Hit and hurt boxes. */

import { box_contains, boxes_overlap } from "../wasm/surefoot.js";
import { Quat, Vec3 } from "./math.js";
import { requireModule } from "./module.js";
import type { Vec3Like } from "./types.js";
import { type ReusedList, wire } from "./wire.js";

const BOX_SIZE = 10;

/** A box at any angle. */
export class Box {
  /** A hurt box's part, or the name that a move gives a box. */
  name = "";
  /** Its middle, in world space. */
  readonly center = new Vec3();
  /** From its own axes to the world's. */
  readonly quaternion = new Quat();
  /** From its middle to its faces, along its own axes. */
  readonly halfSize = new Vec3();

  /** Whether the two touch. */
  overlaps(other: Readonly<Box>): boolean {
    sendBox(this, BOX_SIZE);
    putBox(other);
    return boxes_overlap();
  }

  /** Whether a point is inside it or on it. */
  contains(point: Vec3Like): boolean {
    sendBox(this, 3);
    wire.putVector(point);
    return box_contains();
  }
}

function sendBox(box: Readonly<Box>, roomAfter: number): void {
  requireModule();
  wire.send(BOX_SIZE + roomAfter);
  putBox(box);
}

function putBox(box: Readonly<Box>): void {
  wire.putVector(box.center).putRotation(box.quaternion).putVector(box.halfSize);
}

/** @internal Reads a list that `src/boxes.rs` wrote. */
export function takeBoxes(address: number, list: ReusedList<Box>, names: readonly string[]): readonly Box[] {
  wire.receive(address);
  const boxes = list.take();
  for (let index = 0; index < boxes.length; index++) {
    const box = boxes[index];
    box.name = names[wire.takeIndex()];
    wire.takeVector(box.center).takeRotation(box.quaternion).takeVector(box.halfSize);
  }
  return boxes;
}
