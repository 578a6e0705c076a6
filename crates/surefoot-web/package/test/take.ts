/** Records a character's legs and feet, as they were animated and as they are shown. It runs in a page too. */

import type { Character } from "surefoot/three";
import * as THREE from "three";

/** In metres. Every length here is scaled to a character with this leg. */
export const LEG = 0.85;

export interface Body {
  /** Each leg's hip, knee and ankle. */
  joints: THREE.Vector3[][];
  /** Points on the skin of each foot. */
  feet: THREE.Vector3[][];
}

export interface Frame {
  /** The animation, with its root lowered to the height 0. */
  given: Body;
  shown: Body;
  root: THREE.Vector3;
}

type Reader = () => THREE.Vector3;

const WAYS = [-1, 0, 1]
  .flatMap((y) => [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => new THREE.Vector3(x, 4 * y, z))))
  .filter((way) => way.lengthSq() > 0);
/** The first so many ways lead down, to the sole. */
const DOWNWARD = 9;

/** Each gives the world position of a vertex that follows the foot. */
export function footVertices(model: THREE.Object3D, foot: THREE.Object3D): Reader[] {
  const bones = new Set<THREE.Object3D>();
  foot.traverse((bone) => bones.add(bone));
  return (model.getObjectsByProperty("isSkinnedMesh", true) as THREE.SkinnedMesh[]).flatMap((mesh) => {
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    const pull = (vertex: number, slot: number) =>
      bones.has(mesh.skeleton.bones[skinIndex.getComponent(vertex, slot)]) ? skinWeight.getComponent(vertex, slot) : 0;
    return Array.from({ length: skinIndex.count }, (_, vertex) => vertex)
      .filter((vertex) => [0, 1, 2, 3].reduce((sum, slot) => sum + pull(vertex, slot), 0) > 0.5)
      .map((vertex) => () => mesh.getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
  });
}

/** For a model with no skin, which must be at rest: the floor under each of the foot's bones. */
function underBones(model: THREE.Object3D, foot: THREE.Object3D): Reader[] {
  return [foot, ...foot.children].map((bone) => {
    const point = bone.worldToLocal(bone.getWorldPosition(new THREE.Vector3()).setY(model.position.y));
    return () => point.clone().applyMatrix4(bone.matrixWorld);
  });
}

/** The foot's outermost points, and points between those of its sole, where a stair's edge could cut in. */
function outline(model: THREE.Object3D, foot: THREE.Object3D): () => THREE.Vector3[] {
  const skin = footVertices(model, foot);
  const all = (skin.length > 0 ? skin : underBones(model, foot)).map((read) => ({ read, point: read() }));
  const outer = WAYS.map((way) => all.reduce((a, b) => (b.point.dot(way) > a.point.dot(way) ? b : a)).read);
  return () => {
    const points = outer.map((read) => read());
    const sole = points.slice(0, DOWNWARD);
    return [...points, ...sole.flatMap((a, at) => sole.slice(at + 1).map((b) => a.clone().lerp(b, 0.5)))];
  };
}

export class Take {
  readonly frames: Frame[] = [];
  /** The world's length for each of the take's metres. */
  readonly unit: number;
  readonly #character: Character;
  readonly #feet: (() => THREE.Vector3[])[];

  /** The character must be standing. */
  constructor(character: Character) {
    const { object, bones, rig } = character;
    this.#character = character;
    this.unit = (rig.legLength * object.scale.y) / LEG;
    object.updateMatrixWorld();
    this.#feet = rig.legs.map((leg) => outline(object, bones[leg[leg.length - 1]]));
  }

  /** Call it when the frame is ready to be drawn. */
  record(): void {
    const { bones, animated, object } = this.#character;
    const shown = this.#body(0);
    const kept = bones.flatMap((bone) => [...bone.position, ...bone.quaternion, ...bone.scale]);
    this.#pose(animated);
    const given = this.#body(object.position.y);
    this.#pose(kept);
    object.updateMatrixWorld();
    this.frames.push({ given, shown, root: object.position.clone().divideScalar(this.unit) });
  }

  /** In millimetres: the deepest that a foot is in any of these boxes, beyond what the clip has it in a flat floor. */
  sink(boxes: readonly THREE.Box3[]): number {
    const depth = (point: THREE.Vector3): number => {
      const at = point.clone().multiplyScalar(this.unit);
      const depths = boxes.map(({ min, max }) => Math.min(...at.clone().sub(min), ...max.clone().sub(at)));
      return Math.max(...depths) / this.unit;
    };
    const own = this.frames.map(({ given }) => -Math.min(0, ...given.feet.flat().map(({ y }) => y)));
    // The clip's own sinking excuses the same depth three frames earlier or later.
    const excuse = (frame: number) => Math.max(...own.slice(Math.max(frame - 3, 0), frame + 4));
    return (
      1000 * Math.max(0, ...this.frames.map(({ shown }, at) => Math.max(...shown.feet.flat().map(depth)) - excuse(at)))
    );
  }

  /** In millimetres: the most that the hips are below the animation's, on a floor at the height 0. */
  sag(): number {
    const hips = ({ joints }: Body) => joints.reduce((sum, [hip]) => sum + hip.y, 0) / joints.length;
    return 1000 * Math.max(...this.frames.map(({ given, shown }) => hips(given) - hips(shown)));
  }

  #pose(numbers: ArrayLike<number>): void {
    this.#character.bones.forEach((bone, joint) => {
      bone.position.fromArray(numbers, 10 * joint);
      bone.quaternion.fromArray(numbers, 10 * joint + 3);
      bone.scale.fromArray(numbers, 10 * joint + 7);
    });
  }

  #body(drop: number): Body {
    const { object, bones, rig } = this.#character;
    object.updateMatrixWorld();
    const scaled = (point: THREE.Vector3) => point.setY(point.y - drop).divideScalar(this.unit);
    return {
      joints: rig.legs.map((leg) => leg.map((joint) => scaled(bones[joint].getWorldPosition(new THREE.Vector3())))),
      feet: this.#feet.map((read) => read().map(scaled)),
    };
  }
}

/** The bounds of each box under an object. */
export function boxesOf(level: THREE.Object3D): THREE.Box3[] {
  level.updateMatrixWorld();
  const meshes = level.getObjectsByProperty("isMesh", true) as THREE.Mesh[];
  return meshes
    .filter((mesh) => mesh.geometry.type === "BoxGeometry")
    .map((mesh) => new THREE.Box3().setFromObject(mesh));
}
