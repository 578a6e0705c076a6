/** Reading and writing the joints' objects. */

import { type Object3D, PropertyMixer, type Quaternion, type Vector3 } from "three";
import { JOINT_SIZE } from "../math.js";
import type { Link } from "./vrm.js";

/** Where each property starts among a joint's numbers, and how many it has. */
const LAYOUT = { position: [0, 3], quaternion: [3, 4], scale: [7, 3] } as const;
const PROPERTIES = ["position", "quaternion", "scale"] as const;

const found = new Float64Array(4);
const slots = new WeakMap<object, Slot>();

/**
 * One property of one object. An `AnimationMixer` does not rewrite a value that has not changed, so last frame's
 * adjustment may still be there. A value that is exactly as we left it therefore counts as what the host had before.
 */
class Slot {
  /** Its place in a pose. */
  readonly start: number;
  readonly hosts: Float64Array;
  readonly ours: Float64Array;
  readonly #node: Object3D;
  readonly #value: Vector3 | Quaternion;
  #showsOurs = false;

  constructor(node: Object3D, joint: number, property: keyof typeof LAYOUT) {
    const [start, size] = LAYOUT[property];
    this.start = JOINT_SIZE * joint + start;
    this.hosts = new Float64Array(size);
    this.ours = new Float64Array(size);
    this.#node = node;
    this.#value = node[property];
  }

  /** Brings `hosts` up to date, and says whether the object still has our value. */
  read(): boolean {
    const { hosts, ours } = this;
    this.#value.toArray(found);
    for (let at = 0; this.#showsOurs && at < ours.length; at++) this.#showsOurs = found[at] === ours[at];
    for (let at = 0; !this.#showsOurs && at < hosts.length; at++) hosts[at] = found[at];
    return this.#showsOurs;
  }

  /** Whether two poses differ in this property. */
  differs(a: Float32Array, b: Float32Array): boolean {
    for (let at = this.start; at < this.start + this.ours.length; at++) {
      if (a[at] !== b[at]) return true;
    }
    return false;
  }

  /** A property that is not adjusted keeps the host's own double-precision value. */
  show(ours: boolean): void {
    if (!ours && !this.#showsOurs) return;
    if (!this.#showsOurs) slots.set(this.#value, this);
    this.#showsOurs = ours;
    this.#value.fromArray(ours ? this.ours : this.hosts);
    if (!this.#node.matrixAutoUpdate) this.#node.updateMatrix();
  }

  /** Shows its part of a pose. */
  showPose(pose: Float32Array): void {
    for (let at = 0; at < this.ours.length; at++) this.ours[at] = pose[this.start + at];
    this.show(true);
  }
}

/** A VRM's normalised bone. It is read in place of its joint and adjusted with it, so `vrm.update` changes nothing. */
interface Proxy {
  readonly link: Link;
  readonly slot: Slot;
  readonly joint: Slot;
}

export class Bones {
  readonly #slots: readonly Slot[];
  readonly #proxies: readonly Proxy[];

  constructor(nodes: readonly Object3D[], links: readonly Link[]) {
    hideFromMixers();
    const all = nodes.flatMap((node, joint) => PROPERTIES.map((property) => new Slot(node, joint, property)));
    this.#proxies = links.map((link) => ({
      link,
      slot: new Slot(link.node, link.joint, link.property),
      joint: all[PROPERTIES.length * link.joint + PROPERTIES.indexOf(link.property)],
    }));
    this.#slots = all.filter((slot) => !this.#proxies.some((proxy) => proxy.joint === slot));
  }

  read(animated: Float32Array): void {
    for (let index = 0; index < this.#slots.length; index++) {
      const slot = this.#slots[index];
      slot.read();
      for (let at = 0; at < slot.hosts.length; at++) animated[slot.start + at] = slot.hosts[at];
    }
    for (let index = 0; index < this.#proxies.length; index++) {
      const { link, slot } = this.#proxies[index];
      slot.read();
      link.toJoint(slot.hosts, 0, animated, slot.start);
    }
  }

  write(animated: Float32Array, adjusted: Float32Array): void {
    for (let index = 0; index < this.#slots.length; index++) {
      const slot = this.#slots[index];
      if (slot.differs(animated, adjusted)) slot.showPose(adjusted);
      else slot.show(false);
    }
    for (let index = 0; index < this.#proxies.length; index++) {
      const { link, slot, joint } = this.#proxies[index];
      link.fromJoint(adjusted, slot.start, slot.ours, 0);
      slot.show(slot.differs(animated, adjusted));
      joint.showPose(adjusted);
    }
  }
}

/** What a `PropertyMixer` writes to: one object's property, or that of each in an `AnimationObjectGroup`. */
interface Binding {
  readonly resolvedProperty?: object;
  readonly _bindings?: readonly Binding[];
}

let isHidden = false;

/**
 * When an action starts, a mixer keeps each property as its original state, to blend with and to go back to. That must
 * be the host's value. three.js has no event for it, and any mixer may do it, so its one method for that is wrapped.
 */
function hideFromMixers(): void {
  if (isHidden) return;
  isHidden = true;
  const save = PropertyMixer.prototype.saveOriginalState;
  PropertyMixer.prototype.saveOriginalState = function (this: PropertyMixer): void {
    // The first call is also what finds the property.
    save.call(this);
    const binding = this.binding as Binding;
    const adjusted = (binding._bindings ?? [binding])
      .flatMap(({ resolvedProperty }) => (resolvedProperty && slots.get(resolvedProperty)) ?? [])
      .filter((slot) => slot.read());
    for (const slot of adjusted) slot.show(false);
    save.call(this);
    for (const slot of adjusted) slot.show(true);
  };
}
