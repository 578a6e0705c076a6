/** `surefoot/three` without the embedded copy of the module. */

export * from "../common.js";
export { Character, type CharacterOptions, type FollowOptions, type ObjectInteraction } from "./character.js";
export { Ground } from "./ground.js";
export { CharacterHelper } from "./helper.js";
export { createMannequin } from "./mannequin.js";
export { type RetargetOptions, retargetClips } from "./retarget.js";
export { Rig, type RigOptions } from "./rig.js";
export type { Model, Vrm } from "./vrm.js";
