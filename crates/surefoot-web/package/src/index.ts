/** Surefoot for any engine, or none. `surefoot/three` is the same for three.js. */

export { Character } from "./character.js";
export * from "./common.js";
export { type MannequinData, type MannequinSurface, mannequinData } from "./mannequin.js";
export { JOINT_SIZE } from "./math.js";
export { Rig, type RigSource } from "./rig.js";
