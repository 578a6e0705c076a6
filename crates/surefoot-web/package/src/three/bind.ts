/** The pose in which a model's skins were bound. Its nodes may hold another, such as a frame of a clip. */

import { Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";
import { RawSource } from "../../wasm/surefoot.js";
import { floats, indices } from "../convert.js";
import { JOINT_SIZE, transformNumbers } from "../math.js";
import { requireModule } from "../module.js";
import { holderOf, jointName, parentOf } from "./nodes.js";

const IDENTITY = new Matrix4();

/** Objects in model space. */
export type Places = Map<Object3D, Matrix4>;

/** An object's transform, relative to its parent. */
export interface Parts {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

/** Each joint at rest. `joints` has each one's index, parents first. */
export function restTransforms(joints: ReadonlyMap<Object3D, number>, skins: readonly SkinnedMesh[]): Parts[] {
  requireModule();
  const source = new RawSource();
  try {
    for (const node of joints.keys()) {
      source.add_joint(jointName(node), parentOf(node, joints), floats(transformNumbers(node)));
    }
    for (const skin of skins) {
      const inverses = skin.skeleton.bones.flatMap((_, bone) => inverseBind(skin, bone).elements);
      source.add_binding(holderOf(skin, joints), indices(jointsOfBones(skin, joints)), floats(inverses));
    }
    const pose = source.bind_pose();
    return Array.from(joints.values(), (joint) => ({
      position: new Vector3().fromArray(pose, JOINT_SIZE * joint),
      quaternion: new Quaternion().fromArray(pose, JOINT_SIZE * joint + 3),
      scale: new Vector3().fromArray(pose, JOINT_SIZE * joint + 7),
    }));
  } finally {
    source.free();
  }
}

/** Where everything under the model is at rest. Objects that are no joints keep their own transforms. */
export function restPlaces(model: Object3D, joints: ReadonlyMap<Object3D, number>, rest: readonly Parts[]): Places {
  const places: Places = new Map([[model, IDENTITY]]);
  model.traverse((node) => {
    if (node === model) return;
    const joint = joints.get(node);
    const { position, quaternion, scale } = joint === undefined ? node : rest[joint];
    places.set(node, new Matrix4().compose(position, quaternion, scale).premultiply(placeOf(places, node.parent)));
  });
  return places;
}

/** The identity for anything outside the model. */
export function placeOf(places: Places, object: Object3D | null): Matrix4 {
  return (object && places.get(object)) ?? IDENTITY;
}

/** From the space of a skin's vertices to that of one of its bones. */
export function inverseBind(skin: SkinnedMesh, bone: number): Matrix4 {
  return skin.skeleton.boneInverses[bone].clone().multiply(skin.bindMatrix);
}

/** The joint of each of a skin's bones. Throws if one is not a joint. */
export function jointsOfBones(skin: SkinnedMesh, joints: ReadonlyMap<Object3D, number>): number[] {
  return skin.skeleton.bones.map((bone) => {
    const joint = joints.get(bone);
    if (joint !== undefined) return joint;
    const advice = "give the object that holds the whole skeleton, and copy models with SkeletonUtils.clone";
    throw new Error(`the bone "${bone.name}" of the mesh "${skin.name}" is not under the model\n  ${advice}`);
  });
}
