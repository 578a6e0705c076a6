/** What a mixer is playing on one character. */

import {
  AdditiveAnimationBlendMode,
  type AnimationAction,
  type AnimationMixer,
  LoopPingPong,
  type Object3D,
} from "three";
import type { Tracks } from "./clips.js";
import type { Rig } from "./rig.js";

// three.js has no public list of a mixer's actions or a group's objects, and no count of an action's passes.
type OpenMixer = AnimationMixer & { readonly _actions: readonly AnimationAction[] };
type OpenAction = AnimationAction & { readonly _loopCount: number };
type Root = Object3D & { readonly _objects?: readonly Object3D[] };

/** What an action moves of this character. A mixer may drive other things too, and other characters. */
type Extent = "nothing" | "noLeg" | "legs";

export class Playback {
  readonly #rig: Rig;
  readonly #tracks: Tracks;
  readonly #extents = new WeakMap<AnimationAction, Extent>();

  constructor(rig: Rig, tracks: Tracks) {
    this.#rig = rig;
    this.#tracks = tracks;
  }

  /** Fills in the time of each of the rig's clips, and its share of the legs or its weight as a layer. */
  read(mixer: AnimationMixer, times: Float32Array, weights: Float32Array, layers: Float32Array): void {
    const { animations, firstKeys } = this.#rig;
    const actions = (mixer as OpenMixer)._actions;
    let total = 0;
    for (let index = 0; index < actions.length; index++) {
      if (this.#extentOf(actions[index]) === "legs") total += actions[index].getEffectiveWeight();
    }
    weights.fill(0);
    layers.fill(0);
    for (let index = 0; index < actions.length; index++) {
      const action = actions[index];
      const extent = this.#extentOf(action);
      const clip = extent === "nothing" ? -1 : animations.indexOf(action.getClip());
      if (clip < 0) continue;
      if (extent === "noLeg" && total > 0) layers[clip] += action.getEffectiveWeight();
      else weights[clip] += action.getEffectiveWeight() / Math.max(total, 1);
      times[clip] = Math.max(shownTime(action) - firstKeys[clip], 0);
    }
  }

  /** Plays travelling clips on by `lead` seconds. Their time scales are the game's to set and to warp. */
  advance(mixer: AnimationMixer, lead: number): void {
    const { animations, clips } = this.#rig;
    const actions = (mixer as OpenMixer)._actions;
    for (let index = 0; index < actions.length; index++) {
      const action = actions[index];
      const clip = animations.indexOf(action.getClip());
      if (clip < 0 || !action.isRunning() || this.#extentOf(action) === "nothing") continue;
      const { x, y, z } = clips[clip].velocity;
      if (x !== 0 || y !== 0 || z !== 0) action.time += lead * action.timeScale;
    }
  }

  #extentOf(action: AnimationAction): Extent {
    if (!action.isScheduled() || action.blendMode === AdditiveAnimationBlendMode) return "nothing";
    return this.#extents.get(action) ?? this.#measure(action);
  }

  #measure(action: AnimationAction): Extent {
    const root = action.getRoot() as Root;
    const roots = (root._objects ?? [root]).filter((object) => this.#tracks.isReachedFrom(object));
    const moved = roots.flatMap((object) =>
      action.getClip().tracks.flatMap((track) => this.#tracks.find(object, track.name)?.joint ?? []),
    );
    const legs = this.#rig.legs.flat();
    const extent = moved.some((joint) => legs.includes(joint)) ? "legs" : moved.length > 0 ? "noLeg" : "nothing";
    this.#extents.set(action, extent);
    return extent;
  }
}

/** An action that plays to and fro mirrors its time on every other pass. */
function shownTime(action: AnimationAction): number {
  const isMirrored = action.loop === LoopPingPong && (action as OpenAction)._loopCount % 2 === 1;
  return isMirrored ? action.getClip().duration - action.time : action.time;
}
