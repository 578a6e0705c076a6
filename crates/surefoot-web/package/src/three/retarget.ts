/** One humanoid's clips on another. */

import type { AnimationClip } from "three";
import { Rig, type RigOptions } from "./rig.js";
import type { Model } from "./vrm.js";

/** What may be given in place of what is found in either model, such as a rig file. */
export interface RetargetOptions {
  readonly model?: RigOptions | undefined;
  readonly source?: RigOptions | undefined;
}

/**
 * Clips of `source`, made to play on `model` and its copies. Contacts are kept on its own skin, and travel is scaled
 * to its stride. Call it at load time. Throws unless both are humanoids.
 */
export function retargetClips(
  model: Model,
  source: Model,
  clips: readonly AnimationClip[],
  options: RetargetOptions = {},
): AnimationClip[] {
  const rigs: Rig[] = [];
  try {
    rigs.push(new Rig(model, { ...options.model, animations: [] }));
    rigs.push(new Rig(source, { ...options.source, animations: [] }));
    const [to, from] = rigs;
    return from.tracks.read(clips).map((clip) => to.tracks.write(to.retarget(from, clip)));
  } finally {
    for (const rig of rigs) rig.dispose();
  }
}
