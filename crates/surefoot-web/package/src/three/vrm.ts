/** Characters of `@pixiv/three-vrm`, whose clips play on a second, normalised skeleton. */

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { floats } from "../convert.js";
import type { Part, Track } from "../types.js";

type HumanBones = Readonly<Partial<Record<string, { readonly node: Object3D }>>>;

/** What is used of a `VRM` from `@pixiv/three-vrm`, which is `gltf.userData.vrm`. */
export interface Vrm {
  readonly scene: Object3D;
  readonly humanoid: {
    readonly autoUpdateHumanBones: boolean;
    readonly rawHumanBones: HumanBones;
    readonly rawRestPose: Readonly<Partial<Record<string, { readonly rotation?: readonly number[] | undefined }>>>;
    readonly normalizedHumanBones: HumanBones;
    readonly normalizedHumanBonesRoot: Object3D;
  };
}

/** A loaded model, such as `gltf.scene`, or a VRM character. */
export type Model = Object3D | Vrm;

function isVrm(model: Model): model is Vrm {
  return "humanoid" in model && "scene" in model;
}

/** @internal The object that holds the whole of a model. */
export function sceneOf(model: Model): Object3D {
  if (isVrm(model)) return model.scene;
  if (model.isObject3D) return model;
  throw new TypeError("a model is an Object3D or a VRM\n  give `gltf.scene` or `gltf.userData.vrm`, not `gltf`");
}

/** @internal What three-vrm adds to the scene, and is no part of the file's skeleton. */
export function normalisedRootOf(model: Model): Object3D | undefined {
  return isVrm(model) ? model.humanoid.normalizedHumanBonesRoot : undefined;
}

/** @internal The humanoid map that a VRM file declares. */
export function declaredParts(model: Model): Partial<Record<Part, Object3D>> {
  const bones = isVrm(model) ? Object.entries(model.humanoid.rawHumanBones) : [];
  return Object.fromEntries(bones.map(([part, bone]) => [part, bone?.node]));
}

/** @internal The properties that `vrm.update` copies to the joints. There are none if the game has turned that off. */
export function linksOf(model: Model, joints: ReadonlyMap<Object3D, number>): Link[] {
  if (!isVrm(model) || !model.humanoid.autoUpdateHumanBones) return [];
  const { normalizedHumanBones, rawRestPose } = model.humanoid;
  const parts = Object.entries(declaredParts(model));
  const rests = new Map(parts.map(([part, bone]) => [bone, rawRestPose[part]?.rotation]));
  const restOf = (node: Object3D) => new Quaternion().fromArray([...(rests.get(node) ?? node.quaternion)]);
  const placeOf = (node: Object3D | null): Matrix4 =>
    node && node !== model.scene
      ? placeOf(node.parent).multiply(new Matrix4().compose(node.position, restOf(node), node.scale))
      : new Matrix4();
  return parts.flatMap(([part, bone]): Link[] => {
    const [node, joint, parent] = [normalizedHumanBones[part]?.node, joints.get(bone), placeOf(bone.parent)];
    if (!node || joint === undefined) throw new Error(`the VRM's bone for ${part} is not in its scene`);
    const turning: Link = { node, joint, property: "quaternion", ...turnConversions(parent, restOf(bone)) };
    if (part !== "hips") return [turning];
    const [toJoint, fromJoint] = [through(parent.clone().invert()), through(parent)];
    return [turning, { node, joint, property: "position", toJoint, fromJoint }];
  });
}

type Numbers = Float32Array | Float64Array;
/** Converts a value. A spline's tangent is one that `isSlope`. */
type Conversion = (from: Numbers, at: number, to: Numbers, toAt: number, isSlope?: boolean) => void;

/** @internal One property of a normalised bone, and the joint's that it stands for. */
export interface Link {
  readonly node: Object3D;
  readonly joint: number;
  readonly property: "position" | "quaternion";
  readonly toJoint: Conversion;
  readonly fromJoint: Conversion;
}

const [turn, point, origin] = [new Quaternion(), new Vector3(), new Vector3()];

function between(before: Quaternion, after: Quaternion): Conversion {
  return (from, at, to, toAt) => turn.fromArray(from, at).premultiply(before).multiply(after).toArray(to, toAt);
}

function turnConversions(parent: Matrix4, rest: Quaternion): Pick<Link, "toJoint" | "fromJoint"> {
  const above = new Quaternion();
  parent.decompose(new Vector3(), above, new Vector3());
  const inModel = above.normalize().clone().multiply(rest);
  return { toJoint: between(above.clone().invert(), inModel), fromJoint: between(above, inModel.clone().invert()) };
}

function through(matrix: Matrix4): Conversion {
  return (from, at, to, toAt, isSlope) => {
    point.fromArray(from, at).applyMatrix4(matrix);
    if (isSlope) point.sub(origin.setFromMatrixPosition(matrix));
    point.toArray(to, toAt);
  };
}

/** @internal A track's values on the other side of a link. */
export function convertKeys({ property, interpolation, values }: Omit<Track, "joint">, convert: Conversion): Numbers {
  const [size, from, to] = [property === "quaternion" ? 4 : 3, floats(values), new Float32Array(values.length)];
  for (let key = 0; size * key < from.length; key++) {
    convert(from, size * key, to, size * key, interpolation === "cubic" && key % 3 !== 1);
  }
  return to;
}
