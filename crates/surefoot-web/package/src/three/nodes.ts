/** A model's objects as the joints of a skeleton. */

import type { Mesh, Object3D, SkinnedMesh } from "three";
import type { Joint } from "../types.js";

// Flags rather than `instanceof`, as in three.js itself, in case a page has two copies of it.
export function isMesh(object: Object3D): object is Mesh {
  return "isMesh" in object;
}

export function isSkinnedMesh(object: Object3D): object is SkinnedMesh {
  return "isSkinnedMesh" in object;
}

/** As the file has it. GLTFLoader strips `.` and `:` from `name` and numbers duplicates, but keeps the original. */
export function jointName(object: Object3D): string {
  return typeof object.userData.name === "string" ? object.userData.name : object.name;
}

/** GLTFLoader adds a mesh under a node for each of its materials. Those are no nodes of the file. */
function isPieceOfParent(object: Object3D): boolean {
  const isNamedInFile = (node: Object3D | null): boolean => node?.userData.name !== undefined;
  return isMesh(object) && object.children.length === 0 && !isNamedInFile(object) && isNamedInFile(object.parent);
}

/** Every object under `model` but for one branch, parents first. Model space is then `model`'s own. */
export function listNodes(model: Object3D, leftOut?: Object3D): Object3D[] {
  const children = model.children.filter((child) => child !== leftOut && !isPieceOfParent(child));
  return children.flatMap((child) => [child, ...listNodes(child, leftOut)]);
}

/** The index of a node's parent, if that is one of `joints`. */
export function parentOf(node: Object3D, joints: ReadonlyMap<Object3D, number>): number | null {
  return (node.parent && joints.get(node.parent)) ?? null;
}

/** The joint that is a mesh, or that it is a piece of. */
export function holderOf(mesh: Mesh, joints: ReadonlyMap<Object3D, number>): number | null {
  return joints.get(mesh) ?? parentOf(mesh, joints);
}

/** The object for each of a rig's joints. Whatever else has been added to the model is passed over. */
export function matchNodes(model: Object3D, joints: readonly Joint[]): Object3D[] {
  const found = new Set<Object3D>();
  const nodes: Object3D[] = [];
  for (const { name, parent } of joints) {
    const above = parent === null ? model : nodes[parent];
    const node = above.children.find(
      (child) => jointName(child) === name && !found.has(child) && !isPieceOfParent(child),
    );
    if (!node) {
      const advice = "share a rig only between copies of one model, such as those from SkeletonUtils.clone";
      throw new Error(`the model has no joint "${name}" under "${jointName(above)}"\n  ${advice}`);
    }
    found.add(node);
    nodes.push(node);
  }
  return nodes;
}
