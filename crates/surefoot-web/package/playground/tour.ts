/** Steering along the level's path, and back to it from anywhere. */

import * as THREE from "three";
import type { Level } from "./level.js";
import { HIGHEST_STEP, RADIUS } from "./motor.js";

/** In metres: a corner this near has been reached, and a character this far from the path has left it. */
const [NEAR, ASTRAY] = [0.55, 0.75];
/** The map's squares, in metres, and how many lie along each side. It covers everything that is in the way. */
const [SQUARE, SIDE] = [0.25, 80];
/** What it costs to cross a square beside a wall or a drop, or on the lift, and to jump down, in plain squares. */
const [TIGHT, DROP] = [12, 40];
const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => [x, z])).filter(([x, z]) => x !== 0 || z !== 0);

function centreOf(square: number, into = new THREE.Vector3()): THREE.Vector3 {
  return into
    .set((square % SIDE) - SIDE / 2 + 0.5, 0, Math.floor(square / SIDE) - SIDE / 2 + 0.5)
    .multiplyScalar(SQUARE);
}

/** The nearest square, for a point that is off the map. */
function squareAt({ x, z }: THREE.Vector3): number {
  const [column, row] = [x, z].map((it) => THREE.MathUtils.clamp(Math.floor(it / SQUARE + SIDE / 2), 0, SIDE - 1));
  return SIDE * row + column;
}

function around(square: number): number[] {
  const [column, row] = [square % SIDE, Math.floor(square / SIDE)];
  const isOnMap = ([x, z]: number[]) => Math.min(column + x, row + z) >= 0 && Math.max(column + x, row + z) < SIDE;
  return NEIGHBOURS.filter(isOnMap).map(([x, z]) => square + x + SIDE * z);
}

/** For each square, the next on the cheapest way to a corner of the path. A corner's is its own. */
function mapWays(level: Level): number[] {
  const centres = Array.from({ length: SIDE * SIDE }, (_, square) => centreOf(square));
  const heights = centres.map((centre) => (level.isOnLift(centre, 0) ? 0 : level.heightAt(centre)));
  const isByEdge = (square: number) =>
    around(square).some((it) => Math.abs(heights[it] - heights[square]) > HIGHEST_STEP);
  const edges = centres.map((centre, square) => isByEdge(square) || level.isOnLift(centre, RADIUS));
  const tolls = edges.map((isEdge, square) => (isEdge ? TIGHT : around(square).some((it) => edges[it]) ? 3 : 1));
  const [costs, ways] = [centres.map(() => Number.POSITIVE_INFINITY), centres.map((_, square) => square)];
  const waiting = level.path.map(squareAt);
  for (const corner of waiting) costs[corner] = 0;
  for (const to of waiting) {
    for (const from of around(to)) {
      const rise = heights[to] - heights[from];
      const cost =
        costs[to] + tolls[to] * centres[from].distanceTo(centres[to]) + (rise < -HIGHEST_STEP ? DROP * SQUARE : 0);
      if (rise > HIGHEST_STEP || cost >= costs[from]) continue;
      [costs[from], ways[from]] = [cost, to];
      waiting.push(from);
    }
  }
  return ways;
}

export class Tour {
  readonly #path: readonly THREE.Vector3[];
  readonly #ways: readonly number[];
  readonly #wish = new THREE.Vector3();
  /** The stretch of the path that it is on, or was last on. */
  readonly #stretch = new THREE.Line3();
  #corner = 0;

  constructor(level: Level) {
    this.#path = level.path;
    this.#ways = mapWays(level);
    this.#leave(0);
  }

  /** The way to go from here. */
  steer(position: THREE.Vector3): THREE.Vector3 {
    const [ways, stretch, wish] = [this.#ways, this.#stretch, this.#wish];
    const here = position.clone().setY(0);
    if (stretch.closestPointToPoint(here, true, wish).distanceTo(here) > ASTRAY) {
      const next = ways[squareAt(here)];
      if (ways[next] !== next) return centreOf(ways[next], wish).sub(here);
      this.#leave(this.#path.findIndex((corner) => squareAt(corner) === next));
    }
    if (stretch.end.distanceTo(here) < NEAR) this.#leave(this.#corner);
    return wish.subVectors(stretch.end, here);
  }

  #leave(corner: number): void {
    this.#corner = (corner + 1) % this.#path.length;
    this.#stretch.set(this.#path[corner], this.#path[this.#corner]);
  }
}
