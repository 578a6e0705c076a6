/** A model's vertices at rest, with the joints that move them. */

import { type BufferAttribute, type Mesh, type Object3D, type SkinnedMesh, Vector3, Vector4 } from "three";
import type { Skin } from "../types.js";
import { inverseBind, jointsOfBones, type Places, placeOf } from "./bind.js";
import { holderOf, isSkinnedMesh } from "./nodes.js";

const INFLUENCES = 4;

/** `joints` has each joint's index. A mesh that no joint carries gives nothing. */
export function readSkin(mesh: Mesh, joints: ReadonlyMap<Object3D, number>, rest: Places): Skin[] {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  if (!position) return [];
  if (isSkinnedMesh(mesh) && skinIndex && skinWeight) return [readSkinned(mesh, joints, rest)];

  const joint = holderOf(mesh, joints);
  if (joint === null) return [];
  const skin = emptySkin(position.count);
  const point = new Vector3();
  for (let vertex = 0; vertex < position.count; vertex++) {
    point
      .fromBufferAttribute(position, vertex)
      .applyMatrix4(placeOf(rest, mesh))
      .toArray(skin.positions, 3 * vertex);
    skin.weights[INFLUENCES * vertex] = 1;
  }
  skin.joints.fill(joint);
  return [skin];
}

function readSkinned(mesh: SkinnedMesh, joints: ReadonlyMap<Object3D, number>, rest: Places): Skin {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  const bones = jointsOfBones(mesh, joints).map((joint, index) => ({
    joint,
    toModel: inverseBind(mesh, index).premultiply(placeOf(rest, mesh.skeleton.bones[index])),
  }));
  const skin = emptySkin(position.count);
  const [sum, pull] = [new Vector3(), new Vector3()];
  const [indices, weights] = [new Vector4(), new Vector4()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    sum.setScalar(0);
    indices.fromBufferAttribute(skinIndex as BufferAttribute, vertex);
    weights.fromBufferAttribute(skinWeight as BufferAttribute, vertex);
    for (let slot = 0; slot < INFLUENCES; slot++) {
      const [bone, weight] = [bones[indices.getComponent(slot)], weights.getComponent(slot)];
      if (!bone) continue;
      sum.addScaledVector(pull.fromBufferAttribute(position, vertex).applyMatrix4(bone.toModel), weight);
      skin.joints[INFLUENCES * vertex + slot] = bone.joint;
      skin.weights[INFLUENCES * vertex + slot] = weight;
    }
    sum.toArray(skin.positions, 3 * vertex);
  }
  return skin;
}

function emptySkin(count: number): { positions: Float32Array; joints: Uint32Array; weights: Float32Array } {
  const slots = INFLUENCES * count;
  return { positions: new Float32Array(3 * count), joints: new Uint32Array(slots), weights: new Float32Array(slots) };
}
