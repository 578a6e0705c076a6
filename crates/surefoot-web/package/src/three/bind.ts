/**
 * The pose in which a model's skins were bound. Its nodes may hold another, such as a frame of a clip.
 *
 * An inverse bind matrix places a bone relative to the mesh's vertices, but nothing says where those stood in the model.
 * That is inferred by the rules of `surefoot-io`'s glTF reader, so that a rig file's measurements hold here too.
 */

import { Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";

/** Differences below this share of a length are an exporter's rounding. */
const ROUNDING = 1e-4;
/** Two spaces whose axes agree to this share are turned and scaled alike. */
const ALIKE = 0.01;
const IDENTITY = new Matrix4();

/** Objects in model space. */
export type Places = Map<Object3D, Matrix4>;
type Bind = readonly [bone: Object3D, inVertexSpace: Matrix4];

export interface Parts {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

/** Where the model and everything under it is at rest. Where skins disagree, the one with more bones wins. */
export function restPlaces(model: Object3D, skins: readonly SkinnedMesh[]): Places {
  const now = place(model, new Map());
  const bound: Places = new Map();
  for (const skin of [...skins].sort((a, b) => b.skeleton.bones.length - a.skeleton.bones.length)) {
    const binds = listBinds(skin, now);
    const shared = binds.find(([bone]) => bound.has(bone));
    const space = shared ? over(placeOf(bound, shared[0]), shared[1]) : binds.length > 0 && bindSpace(skin, binds, now);
    for (const [bone, bind] of binds) {
      if (space && !bound.has(bone)) bound.set(bone, space.clone().multiply(bind));
    }
  }
  return place(model, bound);
}

/** A node at rest, relative to its parent. */
export function restTransform(node: Object3D, rest: Places): Parts {
  const above = placeOf(rest, node.parent);
  if (above.determinant() === 0) return node;
  const bound = above.clone().invert().multiply(placeOf(rest, node));
  const parts = decompose(bound);
  // A node that has not turned keeps its own numbers, and with them the axis that it mirrors.
  const isUnturned = isAlike(new Matrix4().compose(node.position, node.quaternion, node.scale), bound, ROUNDING);
  return isUnturned ? { ...parts, quaternion: node.quaternion, scale: node.scale } : parts;
}

/** The identity for anything outside the model. */
export function placeOf(places: Places, object: Object3D | null): Matrix4 {
  return (object && places.get(object)) ?? IDENTITY;
}

function decompose(matrix: Matrix4): Parts {
  const parts = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
  matrix.decompose(parts.position, parts.quaternion, parts.scale);
  return parts;
}

/** From the space of a skin's vertices to that of one of its bones. */
export function inverseBind(skin: SkinnedMesh, bone: number): Matrix4 {
  return skin.skeleton.boneInverses[bone].clone().multiply(skin.bindMatrix);
}

/** Objects that are not `bound` keep their own transforms. */
function place(model: Object3D, bound: Places): Places {
  const places: Places = new Map([[model, IDENTITY]]);
  model.traverse((node) => {
    if (node === model) return;
    const local = new Matrix4().compose(node.position, node.quaternion, node.scale);
    places.set(node, bound.get(node) ?? local.premultiply(placeOf(places, node.parent)));
  });
  return places;
}

/** Parents first. */
function listBinds(skin: SkinnedMesh, now: Places): Bind[] {
  const inverses = new Map<Object3D, Matrix4>(skin.skeleton.bones.map((bone, at) => [bone, inverseBind(skin, at)]));
  // Without matrices, each vertex is in its bone's own space, which says nothing of where the bones stood.
  if ([...inverses.values()].every((inverse) => inverse.equals(IDENTITY))) return [];
  const onLimbs = new Set<Object3D | null>();
  return [...now.keys()].flatMap((bone): Bind[] => {
    const inverse = inverses.get(bone);
    if (!inverse?.determinant()) return [];
    // Some exporters write the identity for bones with no weight. A real limb never leads back to the origin.
    const [isIdentity, isOnLimb] = [inverse.equals(IDENTITY), onLimbs.has(bone.parent)];
    if (!isIdentity || isOnLimb) onLimbs.add(bone);
    return isIdentity && isOnLimb ? [] : [[bone, inverse.invert()]];
  });
}

/** Where the skin's vertices stood in the model. */
function bindSpace(skin: SkinnedMesh, binds: readonly Bind[], now: Places): Matrix4 {
  const [top, topBind] = binds[0];
  // This is the answer if the top bone has not moved since it was bound.
  const unmoved = over(placeOf(now, top), topBind);
  if (binds.every(([bone, bind]) => isAlike(unmoved.clone().multiply(bind), placeOf(now, bone)))) return unmoved;

  const { position, quaternion, scale } = decompose(unmoved);
  const usual = [IDENTITY, placeOf(now, skin), placeOf(now, top.parent)];
  const alike = usual.filter((space) => isAlike(space, unmoved));
  if (alike.length > 0) return least(alike, (space) => decompose(space).position.distanceTo(position));
  // A change of axes turns by right angles, and a pose almost never does.
  if (axes(unmoved).every((axis) => axis.normalize().manhattanLength() < 1 + ALIKE)) return unmoved;

  const isSameSize = (space: Matrix4): boolean =>
    [...decompose(space).scale.divide(scale)].every((ratio) => Math.abs(ratio - 1) <= 10 * ALIKE);
  const turn = (space: Matrix4): number => decompose(space).quaternion.angleTo(quaternion);
  if (usual.some(isSameSize)) return least(usual.filter(isSameSize), turn);
  // Quantised, so the offset is lost: stand the skeleton upright about its top bone.
  const upright = new Matrix4().compose(new Vector3(), decompose(least(usual, turn)).quaternion, scale);
  const offset = decompose(placeOf(now, top)).position.sub(decompose(topBind).position.applyMatrix4(upright));
  return upright.setPosition(offset);
}

function over(matrix: Matrix4, divisor: Matrix4): Matrix4 {
  return divisor.clone().invert().premultiply(matrix);
}

function axes(matrix: Matrix4): Vector3[] {
  return [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column));
}

function isAlike(a: Matrix4, b: Matrix4, share = ALIKE): boolean {
  const theirs = axes(b);
  return axes(a).every((axis, at) => axis.distanceTo(theirs[at]) <= share * theirs[at].length());
}

function least(spaces: readonly Matrix4[], cost: (space: Matrix4) => number): Matrix4 {
  return spaces.reduce((best, space) => (cost(space) < cost(best) ? space : best));
}
