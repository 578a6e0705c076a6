/** A rig, measured from a three.js model. */

import type { AnimationClip, Mesh, Object3D } from "three";
import { Rig as CoreRig, type RigSettings } from "../rig.js";
import type { Clip, Part } from "../types.js";
import { restPlaces, restTransforms } from "./bind.js";
import { Tracks } from "./clips.js";
import { isMesh, isSkinnedMesh, jointName, listNodes, parentOf } from "./nodes.js";
import { readSkin } from "./skin.js";
import { declaredParts, linksOf, type Model, normalisedRootOf, sceneOf } from "./vrm.js";

/** What may be given in place of what is found in the model. */
export interface RigOptions extends RigSettings {
  /** The clips whose steps and root motion are to be found, such as `gltf.animations`. Default: the model's `animations`. */
  readonly animations?: readonly AnimationClip[] | undefined;
  /** Each part's bone. Default: what a VRM declares, or else detection. */
  readonly humanoid?: Readonly<Partial<Record<Part, Object3D>>> | undefined;
}

/** Everything measured and chosen for one model. All of its copies can share it. */
export class Rig extends CoreRig {
  /** @internal When each clip's first key is, which is where the runtime's clock starts. */
  readonly firstKeys: number[];
  /** @internal Those of the model that was measured. */
  readonly tracks: Tracks;
  readonly #animations: AnimationClip[];

  /** Measures a model, such as `gltf.scene`. Its own transform is left out, so it may already be in place. */
  constructor(model: Model, options: RigOptions = {}) {
    const scene = sceneOf(model);
    const { animations = scene.animations, humanoid = declaredParts(model), file, parameters } = options;
    const nodes = listNodes(scene, normalisedRootOf(model));
    const joints = new Map(nodes.map((node, index) => [node, index]));
    const meshes: Mesh[] = [];
    scene.traverse((node) => isMesh(node) && meshes.push(node));
    const rest = restTransforms(joints, meshes.filter(isSkinnedMesh));
    const places = restPlaces(scene, joints, rest);
    const skin = meshes.flatMap((mesh) => readSkin(mesh, joints, places));
    const tracks = new Tracks(scene, joints, linksOf(model, joints));
    const clips = tracks.read(animations);
    const parts = Object.entries(humanoid).map(([part, bone]) => {
      if (!joints.has(bone)) throw new Error(`the bone that was given for ${part} is not under the model`);
      return [part, joints.get(bone)];
    });
    const skeleton = nodes.map((node, at) => ({
      name: jointName(node),
      parent: parentOf(node, joints),
      rest: rest[at],
    }));
    super({ joints: skeleton, skin, clips, humanoid: Object.fromEntries(parts), file, parameters });
    this.#animations = [...animations];
    this.tracks = tracks;
    this.firstKeys = clips.map(firstKey);
  }

  /** The clips that it knows, in the order of `clips`. */
  get animations(): readonly AnimationClip[] {
    return this.#animations;
  }

  /** Finds the steps and the root motion of a clip that was made or masked later. Returns its place in `clips`. */
  addAnimation(animation: AnimationClip): number {
    const [clip] = this.tracks.read([animation]);
    const index = this.addClip(clip);
    this.#animations[index] = animation;
    this.firstKeys[index] = firstKey(clip);
    return index;
  }
}

function firstKey({ tracks }: Clip): number {
  return tracks.length > 0 ? Math.min(...tracks.map((track) => track.times[0])) : 0;
}
