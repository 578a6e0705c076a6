/** A plain character controller, which snaps up steps as a game's capsule does. */

import { Hit, Ray, type World } from "surefoot/three";
import * as THREE from "three";

// In metres and seconds.
const HIGHEST_STEP = 0.35;
const RADIUS = 0.3;
const GRAVITY = 9.8;
/** In radians a second. */
const TURN_RATE = 3.5;

export class Motor {
  readonly position = new THREE.Vector3();
  readonly velocity = new THREE.Vector3();
  /** Radians about Y, from +Z. */
  heading = 0;
  isAirborne = false;
  readonly #world: World;
  readonly #ray = new Ray();
  readonly #hit = new Hit();
  readonly #ahead = new THREE.Vector3();
  #fallSpeed = 0;

  constructor(world: World) {
    this.#world = world;
    this.#ray.direction.y = -1;
  }

  /** Turns towards `wish`, if it has any length, and goes ahead at `speed`. Says whether the way is clear. */
  update(wish: THREE.Vector3, speed: number, dt: number): boolean {
    if (wish.lengthSq() > 0) {
      const turn = THREE.MathUtils.euclideanModulo(Math.atan2(wish.x, wish.z) - this.heading + Math.PI, 2 * Math.PI);
      this.heading += THREE.MathUtils.clamp(6 * (turn - Math.PI), -TURN_RATE, TURN_RATE) * dt;
    }
    this.velocity.set(Math.sin(this.heading), 0, Math.cos(this.heading));
    const ahead = this.#heightAt(this.#ahead.copy(this.position).addScaledVector(this.velocity, RADIUS));
    const isClear = Number.isFinite(ahead) && ahead < this.position.y + HIGHEST_STEP;
    this.position.addScaledVector(this.velocity.multiplyScalar(isClear ? speed : 0), dt);
    this.#settle(dt);
    return isClear;
  }

  #settle(dt: number): void {
    const height = Math.max(this.#heightAt(this.position), 0);
    this.isAirborne = this.position.y - height > (this.isAirborne ? 0 : HIGHEST_STEP);
    this.#fallSpeed = this.isAirborne ? this.#fallSpeed + GRAVITY * dt : 0;
    this.position.y = this.isAirborne ? Math.max(this.position.y - this.#fallSpeed * dt, height) : height;
  }

  #heightAt(point: THREE.Vector3): number {
    this.#ray.origin.copy(point).y += 3;
    const isHit = this.#world.castRay(this.#ray, this.#hit);
    return isHit ? this.#ray.origin.y - this.#hit.distance : Number.NEGATIVE_INFINITY;
  }
}
