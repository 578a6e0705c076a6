/** Clips, to and from three.js. */

import {
  AnimationClip,
  InterpolateDiscrete,
  type KeyframeTrack,
  type Object3D,
  PropertyBinding,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";
import { floats } from "../convert.js";
import type { Clip, Track } from "../types.js";
import { isSkinnedMesh } from "./nodes.js";
import { convertKeys, type Link } from "./vrm.js";

const PROPERTIES = ["position", "quaternion", "scale"] as const;

/** What a track moves. */
interface Target extends Pick<Track, "joint" | "property"> {
  /** If it does so by way of a VRM's normalised bone. */
  readonly link?: Link;
}

/** The tracks of one model. */
export class Tracks {
  readonly #model: Object3D;
  readonly #nodes: readonly Object3D[];
  readonly #joints: ReadonlyMap<Object3D, number>;
  readonly #links: readonly Link[];

  /** `joints` has each joint's index, in order. */
  constructor(model: Object3D, joints: ReadonlyMap<Object3D, number>, links: readonly Link[] = []) {
    this.#model = model;
    this.#nodes = [...joints.keys()];
    this.#joints = joints;
    this.#links = links;
  }

  /** Whether a clip that is played on `root` could move the model. */
  isReachedFrom(root: Object3D): boolean {
    return holds(root, this.#model) || holds(this.#model, root);
  }

  /** What the track of this name moves when it is played on `root`. Only the joints' transforms count. */
  find(root: Object3D, name: string): Target | undefined {
    const path = PropertyBinding.parseTrackName(name);
    const property = PROPERTIES.find((known) => known === path.propertyName);
    if (!property || path.propertyIndex !== undefined) return undefined;
    let node = PropertyBinding.findNode(root, path.nodeName) as Object3D | null | undefined;
    if (node && path.objectName) {
      node = path.objectName === "bones" && isSkinnedMesh(node) ? node.skeleton.getBoneByName(path.objectIndex) : null;
    }
    const link = this.#links.find((link) => link.node === node && link.property === property);
    if (link) return { joint: link.joint, property, link };
    const joint = node ? this.#joints.get(node) : undefined;
    return joint === undefined ? undefined : { joint, property };
  }

  /** Tracks that move no joint, such as morph weights, are left out. */
  read(clips: readonly AnimationClip[]): Clip[] {
    // A mixer may be made for a skinned mesh, as for the clips of `SkeletonUtils`, whose tracks name only a bone.
    const roots = [this.#model, ...this.#nodes.filter(isSkinnedMesh)];
    // Clips of one model mostly name the same tracks.
    const targets = new Map<string, Target | undefined>();
    const readTrack = (track: KeyframeTrack): Track[] => {
      const { name, times, values } = track;
      if (!targets.has(name)) targets.set(name, roots.map((root) => this.find(root, name)).find(Boolean));
      const target = targets.get(name);
      if (!target) return [];
      const read = {
        joint: target.joint,
        property: target.property,
        times,
        values,
        interpolation: interpolation(track),
      };
      return [target.link ? { ...read, values: convertKeys(read, target.link.toJoint) } : read];
    };
    return clips.map((clip) => ({ name: clip.name, tracks: clip.tracks.flatMap(readTrack) }));
  }

  /** A clip for the model's mixer, and for those of its copies. */
  write(clip: Clip): AnimationClip {
    const tracks = clip.tracks.map((track) => {
      const { joint, property, times, values } = track;
      const link = this.#links.find((link) => link.joint === joint && link.property === property);
      const Kind = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      const name = `${this.#nameOf(link?.node ?? this.#nodes[joint])}.${property}`;
      return new Kind(name, floats(times), floats(link ? convertKeys(track, link.fromJoint) : values));
    });
    return new AnimationClip(clip.name, -1, tracks);
  }

  /** Copies of a model share names, but not identifiers. */
  #nameOf(node: Object3D): string {
    const isPlain = node.name === PropertyBinding.sanitizeNodeName(node.name);
    return isPlain && PropertyBinding.findNode(this.#model, node.name) === node ? node.name : node.uuid;
  }
}

function holds(outer: Object3D, inner: Object3D | null): boolean {
  return inner !== null && (inner === outer || holds(outer, inner.parent));
}

function interpolation(track: KeyframeTrack): NonNullable<Track["interpolation"]> {
  // Only GLTFLoader's splines have three values to a key.
  if (track.getValueSize() > 4) return "cubic";
  return track.getInterpolation() === InterpolateDiscrete ? "step" : "linear";
}
