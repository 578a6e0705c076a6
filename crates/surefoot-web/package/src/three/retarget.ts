/** One humanoid's clips on another. */

import { type AnimationClip, type Object3D, PropertyBinding } from "three";
import { readClips, toAnimationClip } from "./clips.js";
import { listNodes } from "./nodes.js";
import { Rig, type RigOptions } from "./rig.js";

/** What may be given in place of what is found in either model, such as a VRM file's humanoid map. */
export interface RetargetOptions {
  readonly model?: RigOptions | undefined;
  readonly source?: RigOptions | undefined;
}

/**
 * Clips of `source`, made to play on `model` and its copies. Contacts are kept on its own skin, and travel is scaled
 * to its stride. Call it at load time. Throws unless both are humanoids.
 */
export function retargetClips(
  model: Object3D,
  source: Object3D,
  clips: readonly AnimationClip[],
  options: RetargetOptions = {},
): AnimationClip[] {
  const rigs: Rig[] = [];
  try {
    rigs.push(new Rig(model, { ...options.model, animations: [] }));
    rigs.push(new Rig(source, { ...options.source, animations: [] }));
    const joints = new Map(listNodes(source).map((node, index) => [node, index]));
    const names = listNodes(model).map((node) => trackName(model, node));
    return readClips(source, clips, joints).map((clip) => toAnimationClip(rigs[0].retarget(rigs[1], clip), names));
  } finally {
    for (const rig of rigs) rig.dispose();
  }
}

/** Copies of a model share names, but not identifiers. */
function trackName(model: Object3D, node: Object3D): string {
  const isPlain = node.name === PropertyBinding.sanitizeNodeName(node.name);
  return isPlain && PropertyBinding.findNode(model, node.name) === node ? node.name : node.uuid;
}
