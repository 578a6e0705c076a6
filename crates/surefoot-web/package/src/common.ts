/** What every entry point exports. */

export { FLAT_KEYS, PARTS } from "../wasm/names.js";
export type { Impulse, Interaction, Palm, Weapon } from "./actions.js";
export { Box } from "./box.js";
export { Snapshot } from "./character.js";
export { Crowd } from "./crowd.js";
export type { Quat, Transform, Vec3 } from "./math.js";
export { init, type ModuleSource } from "./module.js";
export { type Handle, type Limb, type LimbControls, type Miss, type Pin, Poser, type ReachTarget } from "./poser.js";
export { addHandShapes, blendPoses, flatHand, flatPose, handShapes, Move, mirrorPose, type Pose } from "./poses.js";
export type { CharacterEvent, EventType, Line, Report } from "./report.js";
export type { RigClip, RigSettings } from "./rig.js";
export type { RootMove, WarpOptions } from "./root-motion.js";
export type {
  Clip,
  Effector,
  FlatKey,
  FlatPose,
  Goal,
  Grip,
  Joint,
  JsonFile,
  Parameter,
  Part,
  QuatLike,
  Side,
  Skin,
  Track,
  TransformLike,
  Value,
  Vec3Like,
} from "./types.js";
export { Hit, MeshWorld, Ray, type RayCallback, type World } from "./world.js";
