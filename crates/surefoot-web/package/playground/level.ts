/** A circuit of stairs, a ramp and kerbs round a lift, with walls and ledges beside it. Lengths are in metres. */

import { Ground, Hit, Ray } from "surefoot/three/slim";
import * as THREE from "three";

const [RISE, TREAD, STEPS] = [0.16, 0.32, 6];
const DECK = RISE * STEPS;
/** The circuit's two long sides are this far either way along X. */
const LANE = 3;
const LIFT_RADIUS = 0.9;
const [STONE, SAND, BRICK] = [0xb8c0cc, 0xd8c7a6, 0xc98f72];

function block(color: number, min: THREE.Vector3Tuple, max: THREE.Vector3Tuple): THREE.Mesh {
  const box = new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
  const mesh = solid(color, new THREE.BoxGeometry(...box.getSize(new THREE.Vector3())));
  box.getCenter(mesh.position);
  return mesh;
}

function solid(color: number, geometry: THREE.BufferGeometry): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.95, transparent: true }));
  mesh.castShadow = mesh.receiveShadow = true;
  const ink = new THREE.LineBasicMaterial({ color: 0x1c2533, transparent: true, opacity: 0.2 });
  return mesh.add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry, 20), ink));
}

function ramp(): THREE.Mesh {
  const side = new THREE.Shape([new THREE.Vector2(-2, 0), new THREE.Vector2(2, 0), new THREE.Vector2(2, DECK)]);
  const geometry = new THREE.ExtrudeGeometry(side, { depth: 1.6, bevelEnabled: false });
  return solid(STONE, geometry.rotateY(-Math.PI / 2).translate(LANE + 0.8, 0, 0));
}

/** Chequered, so that a foot that slides shows. */
function floor(): THREE.Mesh {
  const map = new THREE.DataTexture(
    new Uint8Array([255, 240, 240, 255].flatMap((grey) => [grey, grey, grey, 255])),
    2,
    2,
  );
  Object.assign(map, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, colorSpace: THREE.SRGBColorSpace });
  map.repeat.set(80, 80);
  map.needsUpdate = true;
  const material = new THREE.MeshStandardMaterial({ color: 0xcfd6df, map, roughness: 1 });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(160, 160, 16, 16).rotateX(-Math.PI / 2), material);
  mesh.receiveShadow = true;
  return mesh;
}

function scenery(): THREE.Group {
  const stairs = Array.from({ length: STEPS - 1 }, (_, step) => {
    const start = 2 - (STEPS - 1 - step) * TREAD;
    return block(SAND, [-LANE - 0.8, 0, start], [-LANE + 0.8, (step + 1) * RISE, start + TREAD]);
  });
  return new THREE.Group().add(
    ...stairs,
    block(SAND, [-LANE - 0.8, 0, 2], [LANE + 0.8, DECK, 4.05]),
    block(BRICK, [-1.7, 0, 4.05], [1.7, DECK + 1.9, 4.3]),
    ramp(),
    block(STONE, [0.7, 0, -4.6], [1.7, 0.14, -3]),
    block(STONE, [-0.5, 0, -4.6], [0.7, 0.27, -3]),
    block(STONE, [-1.4, 0, -3.8], [-0.5, 0.12, -3]),
    // A long wall with a corner, a narrow beam, and ledges to step and to jump onto.
    block(BRICK, [7, 0, -5], [7.3, 2.2, 3]),
    block(BRICK, [5.6, 0, 3], [7.3, 2.2, 3.3]),
    block(STONE, [2, 0, -7.2], [5.5, 0.22, -6.85]),
    block(SAND, [-1, 0, -8], [2, 0.26, -6.2]),
    block(SAND, [-3, 0, -8], [-1, 0.52, -6.2]),
  );
}

/** The faces of an object's meshes that stand upright, where they are now. */
function wallsOf(object: THREE.Object3D): THREE.Triangle[] {
  object.updateMatrixWorld();
  const meshes = object.getObjectsByProperty("isMesh", true) as THREE.Mesh[];
  const faces = meshes.flatMap(({ geometry: { index, attributes }, matrixWorld }) =>
    Array.from({ length: (index ?? attributes.position).count / 3 }, (_, face) => {
      const corners = [0, 1, 2].map((corner) => index?.getX(3 * face + corner) ?? 3 * face + corner);
      const points = corners.map((at) => new THREE.Vector3().fromBufferAttribute(attributes.position, at));
      return new THREE.Triangle(...points.map((point) => point.applyMatrix4(matrixWorld)));
    }),
  );
  return faces.filter((face) => Math.abs(face.getNormal(new THREE.Vector3()).y) < 0.5);
}

const [probe, nearest, away] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3()];
const [down, hit, sight] = [new Ray(), new Hit(), new THREE.Raycaster()];
down.direction.y = -1;
/** Above everything. */
const SKY = 5;

export class Level {
  readonly floor = floor();
  /** Everything but the floor. */
  readonly props = new THREE.Group();
  /** Something to look at. */
  readonly ball = new THREE.Mesh(new THREE.SphereGeometry(0.1), new THREE.MeshStandardMaterial({ color: 0xffc53d }));
  readonly ground: Ground;
  /** Corners to walk to, in turn. */
  readonly path = [
    [-LANE, -0.6],
    [-LANE, 3],
    [-2, 3.55],
    [LANE - 0.3, 3.55],
    [LANE, 2],
    [LANE, -3.4],
    [2, -3.8],
    [-LANE + 0.2, -3.8],
  ].map(([x, z]) => new THREE.Vector3(x, 0, z));
  readonly #lift = solid(BRICK, new THREE.CylinderGeometry(LIFT_RADIUS, LIFT_RADIUS, 1, 24));
  readonly #fixed = scenery();
  readonly #walls = wallsOf(this.#fixed);

  constructor() {
    this.#lift.position.z = 1.05;
    this.ball.castShadow = true;
    this.props.add(this.#fixed, this.#lift, this.ball);
    this.ground = new Ground(this.floor, this.#fixed, this.#lift);
  }

  update(time: number): void {
    this.#lift.position.y = -0.45 + (DECK - 0.05) * THREE.MathUtils.smoothstep(-Math.cos(0.5 * time), -0.7, 0.7);
    this.ball.position.set(
      1.8 * Math.sin(0.45 * time - 1.8),
      2.1 + 0.5 * Math.sin(0.8 * time),
      1.8 * Math.cos(0.3 * time),
    );
    this.ground.update();
  }

  /** Makes see-through whatever stands between the eye and what it looks at. */
  clearSight(eye: THREE.Vector3, focus: THREE.Vector3): void {
    sight.set(eye, away.subVectors(focus, eye).normalize());
    sight.far = eye.distanceTo(focus);
    for (const mesh of this.#fixed.children as THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]) {
      mesh.material.opacity = sight.intersectObject(mesh, false).length > 0 ? 0.25 : 1;
    }
  }

  /** The top of whatever is at this place on the map. */
  heightAt({ x, z }: THREE.Vector3): number {
    down.origin.copy({ x, y: SKY, z });
    return this.ground.castRay(down, hit) ? SKY - hit.distance : 0;
  }

  /** Whether this place on the map is on the lift, or within `margin` of it. */
  isOnLift({ x, z }: THREE.Vector3, margin: number): boolean {
    return Math.hypot(x - this.#lift.position.x, z - this.#lift.position.z) < LIFT_RADIUS + margin;
  }

  /** The level move that takes a point `radius` from the nearest thing that rises `step` above it. It is reused. */
  awayFromWalls(point: THREE.Vector3, step: number, radius: number): THREE.Vector3 {
    probe.copy(point).y += step;
    away.set(radius, 0, 0);
    const consider = (wall: THREE.Vector3): void => {
      const isHigh = wall.y > probe.y - 1e-6;
      if (isHigh && wall.subVectors(probe, wall).setY(0).lengthSq() < away.lengthSq()) away.copy(wall);
    };
    for (const wall of this.#walls) consider(wall.closestPointToPoint(probe, nearest));
    const lift = this.#lift.position;
    nearest.subVectors(probe, lift).setY(0).setLength(LIFT_RADIUS).add(lift);
    consider(nearest.setY(lift.y + 0.5));
    return away.setLength(radius - away.length());
  }
}
