/** What a character can stand on and touch. */

import { RawWorld } from "../wasm/surefoot.js";
import { floats, indices } from "./convert.js";
import { JOINT_SIZE, Vec3 } from "./math.js";
import { Owned, step } from "./module.js";
import type { TransformLike } from "./types.js";
import { check, wire } from "./wire.js";

const RAY_SIZE = 7;
const HIT_SIZE = 4;
const MATRIX_SIZE = 16;
const MISS = -1;

/** A question for the world, in world space and world units. */
export class Ray {
  /** Where it starts. */
  readonly origin = new Vec3();
  /** Of length 1. */
  readonly direction = new Vec3();
  /** How far it goes, in world units. */
  length = Number.POSITIVE_INFINITY;
  /** The `id` of the character that asks, so that its own collider can be skipped. */
  character = 0;
  /** Whether it looks for ground or for a wall. */
  purpose: "foot" | "hand" = "foot";
  /** The collision layers to look in, one for each bit. Default: all. */
  mask = ~0;
}

/** Where a ray met a surface. */
export class Hit {
  /** From the ray's origin, in world units. */
  distance = Number.NaN;
  /** In world space. It may point out of either side of the surface. */
  readonly normal = new Vec3();
  /** Your id for what was hit, from 0 to 2³¹ - 1. It comes back in events and in `surfaceTransform`. Default 0. */
  surface = 0;
}

/** Fills in `hit` with the nearest surface along `ray`, and says whether there is one. Both objects are reused. */
export type RayCallback = (ray: Readonly<Ray>, hit: Hit) => boolean;

/** A level that answers rays. */
export interface World {
  /** Fills in `hit` with the nearest surface along `ray`, and says whether there is one. Both objects are reused. */
  castRay(ray: Readonly<Ray>, hit: Hit): boolean;
  /** Where a surface that can move is now, in world space, so that what is planted on it travels with it. */
  surfaceTransform?(surface: number): TransformLike | null | undefined;
}

/** A world of triangle meshes, for hosts with no physics engine. Every ray looks at every mesh, so keep them few. */
export class MeshWorld implements World {
  /** @internal */
  readonly owned = new Owned("world", () => new RawWorld());

  /** Adds a mesh whose hits carry the id `surface`. It starts in every layer, with the identity for its transform. */
  addMesh(surface: number, positions: ArrayLike<number>, triangles: ArrayLike<number>): this {
    this.owned.raw.add_mesh(checkSurface(surface), floats(positions), indices(triangles));
    return this;
  }

  /** Removes a mesh, and says whether it was there. */
  removeMesh(surface: number): boolean {
    return this.owned.raw.remove_mesh(surface);
  }

  /** Moves a mesh, and whatever is planted on it. This is cheap enough for every frame. */
  setTransform(surface: number, transform: TransformLike): this {
    wire.send(JOINT_SIZE).putTransform(transform);
    check(this.owned.raw.set_transform(surface));
    return this;
  }

  /** As `setTransform`, by the 16 numbers of a matrix, column by column. It may shear. */
  setMatrix(surface: number, matrix: ArrayLike<number>): this {
    wire.send(MATRIX_SIZE);
    for (let at = 0; at < MATRIX_SIZE; at++) wire.heap[wire.at++] = matrix[at];
    check(this.owned.raw.set_matrix(surface));
    return this;
  }

  /** Sets the layers that a mesh is in, one for each bit. A ray sees it if its mask has one of them. */
  setLayers(surface: number, layers: number): this {
    check(this.owned.raw.set_layers(surface, layers));
    return this;
  }

  /** Fills in `hit` with the nearest surface along `ray`, and says whether there is one. */
  castRay(ray: Readonly<Ray>, hit: Hit): boolean {
    wire.send(RAY_SIZE).putVector(ray.origin).putVector(ray.direction);
    wire.heap[wire.at] = ray.length;
    if (wire.receive(this.owned.rawDuringStep.cast_ray(ray.mask)).takeIndex() === 0) return false;
    hit.surface = wire.takeId();
    hit.distance = wire.heap[wire.at++];
    wire.takeVector(hit.normal);
    return true;
  }

  /** Brings the meshes up to date with whatever they stand for. Each step calls it first. Here it does nothing. */
  update(): void {}

  /** Frees its memory. */
  dispose(): void {
    this.owned.dispose();
  }
}

function checkSurface(surface: number): number {
  if ((surface | 0) === surface && surface >= 0) return surface;
  throw new RangeError(`a surface's id cannot be ${surface}\n  give a whole number from 0 to 2147483647`);
}

/** What the module asks, in `src/world.rs`. An error cannot pass through it, so that is kept until the step ends. */
class Host {
  world: World | RayCallback | null = null;
  failure: { error: unknown } | undefined;
  readonly #ray = new Ray();
  readonly #hit = new Hit();

  castRay(address: number, character: number, isForHand: boolean, mask: number): number {
    const world = this.world;
    if (!world || this.failure) return MISS;
    const ray = this.#ray;
    const hit = this.#hit;
    wire.receive(address).takeVector(ray.origin).takeVector(ray.direction);
    ray.length = wire.heap[wire.at];
    ray.character = character;
    ray.purpose = isForHand ? "hand" : "foot";
    ray.mask = mask;
    hit.surface = 0;
    try {
      if (!(typeof world === "function" ? world(ray, hit) : world.castRay(ray, hit))) return MISS;
      wire.send(HIT_SIZE);
      wire.heap[wire.at++] = hit.distance;
      wire.putVector(hit.normal);
      return checkSurface(hit.surface);
    } catch (error) {
      this.failure = { error };
      return MISS;
    }
  }

  surfaceTransform(surface: number): boolean {
    if (typeof this.world === "function" || this.failure) return false;
    try {
      const transform = this.world?.surfaceTransform?.(surface);
      if (transform) wire.send(JOINT_SIZE).putTransform(transform);
      return Boolean(transform);
    } catch (error) {
      this.failure = { error };
      return false;
    }
  }
}

const host = new Host();
let hostWorld: RawWorld | undefined;

/** @internal Runs a step in a world of any kind, and throws whatever its callbacks threw. */
export function stepIn(world: World | RayCallback | null, stepper: { step(world: RawWorld): void }): void {
  if (world instanceof MeshWorld) {
    world.update();
    stepper.step(world.owned.raw);
    return;
  }
  hostWorld ??= new RawWorld(host);
  host.world = world;
  step.isRunning = true;
  try {
    stepper.step(hostWorld);
  } finally {
    step.isRunning = false;
    host.world = null;
  }
  const failure = host.failure;
  host.failure = undefined;
  if (failure) throw failure.error;
}
