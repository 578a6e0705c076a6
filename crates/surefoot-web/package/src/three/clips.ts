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

const PROPERTIES = ["position", "quaternion", "scale"] as const;

/** Tracks that move no joint, such as morph weights, are left out. */
export function readClips(
  model: Object3D,
  clips: readonly AnimationClip[],
  joints: ReadonlyMap<Object3D, number>,
): Clip[] {
  // Clips of one model mostly name the same tracks.
  const targets = new Map<string, ReturnType<typeof findTarget>>();
  const readTrack = (track: KeyframeTrack): Track[] => {
    if (!targets.has(track.name)) targets.set(track.name, findTarget(model, track.name, joints));
    const target = targets.get(track.name);
    return target ? [{ ...target, times: track.times, values: track.values, interpolation: interpolation(track) }] : [];
  };
  return clips.map((clip) => ({ name: clip.name, tracks: clip.tracks.flatMap(readTrack) }));
}

function findTarget(
  model: Object3D,
  name: string,
  joints: ReadonlyMap<Object3D, number>,
): Pick<Track, "joint" | "property"> | undefined {
  const path = PropertyBinding.parseTrackName(name);
  let node = PropertyBinding.findNode(model, path.nodeName) as Object3D | null | undefined;
  if (node && path.objectName) {
    node = path.objectName === "bones" && isSkinnedMesh(node) ? node.skeleton.getBoneByName(path.objectIndex) : null;
  }
  const joint = node ? joints.get(node) : undefined;
  const property = PROPERTIES.find((known) => known === path.propertyName);
  return joint !== undefined && property && path.propertyIndex === undefined ? { joint, property } : undefined;
}

function interpolation(track: KeyframeTrack): NonNullable<Track["interpolation"]> {
  // Only GLTFLoader's splines have three values to a key.
  if (track.getValueSize() > 4) return "cubic";
  return track.getInterpolation() === InterpolateDiscrete ? "step" : "linear";
}

/** `names` has what the tracks are to call each joint. */
export function toAnimationClip(clip: Clip, names: readonly string[]): AnimationClip {
  const tracks = clip.tracks.map(({ joint, property, times, values }) => {
    const Kind = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
    return new Kind(`${names[joint]}.${property}`, floats(times), floats(values));
  });
  return new AnimationClip(clip.name, -1, tracks);
}
