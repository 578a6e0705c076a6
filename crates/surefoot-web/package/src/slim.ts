/** `surefoot` without the embedded copy of the module. */

export { Character } from "./character.js";
export * from "./common.js";
export { type MannequinData, type MannequinSurface, mannequinData } from "./mannequin.js";
export { JOINT_SIZE } from "./math.js";
export { Rig, type RigSource } from "./rig.js";
