/** Ground that is made of a scene's meshes. */

import { type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import { MeshWorld } from "../world.js";
import { isMesh, isSkinnedMesh } from "./nodes.js";
import { WorldPlace } from "./place.js";

/** @internal The models of characters. Nothing under one is ground, so none stands on its own collider. */
export const characterModels = new WeakSet<Object3D>();

interface Surface {
  readonly object: Object3D;
  readonly place: WorldPlace;
}

/**
 * Objects for characters to stand on and touch. Each one that is added is a rigid surface made of all the meshes under
 * it, seen or not. It follows that object's transform and `layers`, and hits and events carry that object's `id`.
 */
export class Ground extends MeshWorld {
  #surfaces: readonly Surface[] = [];

  /** Starts with these objects, as `add` takes them. */
  constructor(...objects: Object3D[]) {
    super();
    this.add(...objects);
  }

  /**
   * Copies the objects' triangles; add one again after changing them. Characters, skinned meshes and other surfaces of
   * this ground are left out of it, so a level and a lift within it can be added together.
   */
  add(...objects: Object3D[]): this {
    const apart = new Set([...this.#surfaces.map((surface) => surface.object), ...objects]);
    for (const object of objects) {
      const triangles = new Triangles();
      triangles.gather(object, new Matrix4(), apart);
      this.remove(object).addMesh(object.id, triangles.positions, triangles.corners);
      this.#surfaces = [...this.#surfaces, { object, place: new WorldPlace() }];
    }
    this.update();
    return this;
  }

  /** Takes out objects that were added. */
  remove(...objects: Object3D[]): this {
    for (const object of objects) this.removeMesh(object.id);
    this.#surfaces = this.#surfaces.filter((surface) => !objects.includes(surface.object));
    return this;
  }

  /** The object that a hit or an event was on. */
  getObject(surface: number): Object3D | undefined {
    for (let index = 0; index < this.#surfaces.length; index++) {
      if (this.#surfaces[index].object.id === surface) return this.#surfaces[index].object;
    }
    return undefined;
  }

  /** Follows the objects. Each step calls it first. One that is scaled to nothing is no ground for now. */
  override update(): void {
    for (let index = 0; index < this.#surfaces.length; index++) {
      const { object, place } = this.#surfaces[index];
      if (place.update(object) && place.isUsable) this.setMatrix(object.id, place.matrix.elements);
      this.setLayers(object.id, place.isUsable ? object.layers.mask : 0);
    }
  }
}

class Triangles {
  readonly positions: number[] = [];
  readonly corners: number[] = [];

  gather(object: Object3D, toSurface: Matrix4, apart: ReadonlySet<Object3D>): void {
    if ("isBatchedMesh" in object) {
      throw new Error(
        `the BatchedMesh "${object.name}" cannot be ground\n  give meshes of its shapes, or a ray callback`,
      );
    }
    if (isMesh(object) && !isSkinnedMesh(object)) {
      for (const instance of instances(object)) this.#add(object, instance.premultiply(toSurface));
    }
    for (const child of object.children.filter((child) => !apart.has(child) && !characterModels.has(child))) {
      if (child.matrixAutoUpdate) child.updateMatrix();
      this.gather(child, toSurface.clone().multiply(child.matrix), apart);
    }
  }

  #add({ geometry }: Mesh, toSurface: Matrix4): void {
    const { index, attributes, drawRange } = geometry;
    if (!attributes.position) return;
    const [first, point] = [this.positions.length / 3, new Vector3()];
    for (let vertex = 0; vertex < attributes.position.count; vertex++) {
      point.fromBufferAttribute(attributes.position, vertex).applyMatrix4(toSurface);
      this.positions.push(point.x, point.y, point.z);
    }
    const count = Math.min((index ?? attributes.position).count - drawRange.start, drawRange.count);
    for (let corner = drawRange.start; corner < drawRange.start + count - (count % 3); corner++) {
      this.corners.push(first + (index ? index.getX(corner) : corner));
    }
  }
}

function instances(mesh: Mesh): Matrix4[] {
  if (!("isInstancedMesh" in mesh)) return [new Matrix4()];
  const { count, instanceMatrix } = mesh as InstancedMesh;
  return Array.from({ length: count }, (_, index) => new Matrix4().fromArray(instanceMatrix.array, 16 * index));
}
