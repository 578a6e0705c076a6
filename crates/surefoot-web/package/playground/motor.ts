/** A plain character controller. As a game's capsule does, it snaps up steps, slides along walls, jumps and falls. */

import * as THREE from "three";
import type { Level } from "./level.js";

// In metres and seconds.
export const [HIGHEST_STEP, RADIUS] = [0.3, 0.3];
const [GRAVITY, JUMP_SPEED, ACCELERATION] = [14, 4.2, 7];
/** How much faster than it goes it may be pushed, so that dropping beside a wall is no jump. */
const SHOVE = 1.5;
/** In radians a second, and in shares of the turn a second. */
const [TURN_RATE, EAGERNESS] = [7, 8];

export class Motor {
  readonly position = new THREE.Vector3();
  /** What it has made good. It is level, except in the air. */
  readonly velocity = new THREE.Vector3();
  /** Radians about Y, from +Z. */
  heading = 0;
  isAirborne = false;
  readonly #level: Level;
  readonly #to = new THREE.Vector3();
  #speed = 0;

  constructor(level: Level) {
    this.#level = level;
  }

  /** Stands it there, facing +Z. */
  place(position: THREE.Vector3): void {
    this.position.copy(position);
    this.velocity.setScalar(0);
    this.heading = this.#speed = 0;
    this.isAirborne = false;
  }

  jump(): void {
    if (this.isAirborne) return;
    this.isAirborne = true;
    this.velocity.y = JUMP_SPEED;
  }

  /** Turns towards `wish`, if it has any length, and makes for `speed`. */
  update(wish: THREE.Vector3, speed: number, dt: number): void {
    if (dt === 0) return;
    if (wish.lengthSq() > 0) {
      const turn = THREE.MathUtils.euclideanModulo(Math.atan2(wish.x, wish.z) - this.heading + Math.PI, 2 * Math.PI);
      this.heading += THREE.MathUtils.clamp(EAGERNESS * (turn - Math.PI), -TURN_RATE, TURN_RATE) * dt;
    }
    this.#speed += THREE.MathUtils.clamp(speed - this.#speed, -ACCELERATION * dt, ACCELERATION * dt);
    const to = this.#to.set(Math.sin(this.heading), 0, Math.cos(this.heading));
    this.#keepOut(to.multiplyScalar(this.#speed * dt).add(this.position), (this.#speed + SHOVE) * dt);
    this.velocity.x = (to.x - this.position.x) / dt;
    this.velocity.z = (to.z - this.position.z) / dt;
    this.position.copy(to);
    this.#settle(dt);
  }

  /** Twice, for a corner. */
  #keepOut(point: THREE.Vector3, furthest: number): void {
    for (let pass = 0; pass < 2; pass++) {
      const away = this.#level.awayFromWalls(point, HIGHEST_STEP, RADIUS);
      point.add(away.clampLength(0, furthest));
    }
  }

  #settle(dt: number): void {
    const { position, velocity } = this;
    const height = this.#level.heightAt(position);
    if (this.isAirborne) {
      velocity.y -= GRAVITY * dt;
      position.y += velocity.y * dt;
    }
    this.isAirborne = velocity.y > 0 || position.y - height > (this.isAirborne ? 0 : HIGHEST_STEP);
    position.y = this.isAirborne ? Math.max(position.y, height) : height;
    if (!this.isAirborne) velocity.y = 0;
  }
}
