/** A door, a ball and a rifle for the Walk mode's character, which are put before it when it asks. In metres. */

import type { Character } from "surefoot/three/slim";
import * as THREE from "three";
import type { Figure } from "./figure.js";
import { attempt, button } from "./page.js";

const [BAR, BALL] = [0.016, 0.045];
const UP = THREE.Object3D.DEFAULT_UP;
const [AHEAD, LEFT] = [new THREE.Vector3(0, 0, 1), new THREE.Vector3(1, 0, 0)];

function solid(color: number, geometry: THREE.BufferGeometry, x = 0, y = 0, z = 0): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry.translate(x, y, z), new THREE.MeshStandardMaterial({ color }));
  mesh.castShadow = true;
  return mesh;
}

/** A goal for a palm, on a thing of this radius whose centre is at `centre`. */
function palmOn(centre: THREE.Vector3, radius: number, normal: THREE.Vector3): THREE.Object3D {
  const goal = new THREE.Object3D();
  goal.position.copy(centre).addScaledVector(normal.normalize(), radius);
  goal.quaternion.setFromRotationMatrix(new THREE.Matrix4().lookAt(new THREE.Vector3(), normal, AHEAD));
  return goal;
}

class Door extends THREE.Group {
  readonly handle = palmOn(new THREE.Vector3(0.62, 1.05, -0.1), BAR, new THREE.Vector3(0, 0.94, -0.34));
  readonly panel = solid(0x8a5a33, new THREE.BoxGeometry(0.74, 2, 0.035), 0.37, 1.01, 0.018);
  /** The share of its swing that it has made. */
  swung = 0;

  constructor() {
    super();
    const lever = solid(0xdddddd, new THREE.CylinderGeometry(BAR, BAR, 0.15).rotateZ(Math.PI / 2), 0.625, 1.05, -0.1);
    const stem = solid(0xdddddd, new THREE.BoxGeometry(0.02, 0.025, 0.1), 0.69, 1.05, -0.05);
    this.add(this.panel.add(lever, stem, this.handle));
  }
}

class Rifle extends THREE.Group {
  readonly grips = [0.19, 0].map((z, side) =>
    palmOn(new THREE.Vector3(0, 0, z), BAR, new THREE.Vector3(1 - 2 * side, 0, 0)),
  );
  readonly muzzle = new THREE.Object3D().translateY(0.085).translateZ(0.55);
  /** Where the right palm holds it, on the chest. */
  readonly hold = new THREE.Object3D();

  constructor() {
    super();
    const grips = [0.19, 0].map((z) => solid(0x23262c, new THREE.CylinderGeometry(BAR, BAR, 0.13), 0, 0.005, z));
    const body = solid(0x23262c, new THREE.BoxGeometry(0.04, 0.055, 0.53), 0, 0.085, 0.015);
    const barrel = solid(0x23262c, new THREE.BoxGeometry(0.018, 0.018, 0.27), 0, 0.085, 0.415);
    this.add(body, barrel, ...grips, ...this.grips, this.muzzle);
  }
}

export class Props extends THREE.Group {
  readonly #door = new Door();
  readonly #ball = solid(0xff8a1e, new THREE.SphereGeometry(BALL));
  readonly #onBall = palmOn(new THREE.Vector3(), BALL, new THREE.Vector3(0, 1, -0.45));
  readonly #rifle = new Rifle();
  #figure!: Figure;
  #isDucking = false;

  constructor() {
    super();
    this.#ball.add(this.#onBall);
    const actions: Record<string, (character: Character) => void> = {
      door: (character) => this.#openDoor(character),
      pickup: (character) => this.#pickUp(character),
      rifle: (character) => (this.#rifle.parent ? this.putAway() : this.#drawRifle(character)),
      fire: (character) => character.addImpulse({ recoil: 0.17 }),
      hit: (character) => character.addImpulse({ part: "leftUpperArm", shift: this.#turned(0, 0, -0.18) }),
      duck: (character) => this.#duck(character, !this.#isDucking),
    };
    for (const [id, act] of Object.entries(actions))
      button(id).onclick = () => attempt(() => act(this.#figure.character));
  }

  enter(figure: Figure): void {
    this.#door.removeFromParent();
    this.#figure = figure;
    this.leave();
  }

  /** Empties the hands, and stands up. */
  leave(): void {
    this.putAway();
    this.#duck(this.#figure.character, false);
  }

  putAway(): void {
    for (const prop of [this.#ball, this.#rifle, this.#rifle.hold]) prop.removeFromParent();
    this.#figure.character.setWeapon(null).clearTarget("hands.left").clearTarget("hands.right");
  }

  /** Call it before the character's update. Gives a word for what the hands are doing, or none. */
  update(dt: number): string {
    const [{ character }, door] = [this.#figure, this.#door];
    if (this.#rifle.parent) return "aiming";
    const isOpening = character.isHolding("right");
    if (isOpening || door.swung > 0) door.swung = Math.min(door.swung + dt / 1.4, 1);
    door.panel.rotation.y = (-Math.PI / 2) * THREE.MathUtils.smoothstep(door.swung, 0, 1);
    if (isOpening && door.swung === 1) character.clearTarget("hands.right");
    if (!character.isHolding("left")) return isOpening ? "opening" : "";
    if (this.#ball.parent === this) character.getPalm("left")?.attach(this.#ball);
    return "carrying";
  }

  /** A vector that is given to the character's left, up and ahead. */
  #turned(x: number, y: number, z: number): THREE.Vector3 {
    return new THREE.Vector3(x, y, z).applyAxisAngle(UP, this.#figure.model.rotation.y - this.#figure.forward);
  }

  /** Puts a prop there, from where the character will be after so many seconds. */
  #place(prop: THREE.Object3D, offset: THREE.Vector3, seconds: number): void {
    const { model, forward, character } = this.#figure;
    this.add(prop);
    prop.position.copy(model.position).add(offset);
    if (character.velocity) prop.position.addScaledVector(character.velocity, seconds);
    prop.rotation.set(0, model.rotation.y - forward, 0);
    prop.scale.setScalar(1);
  }

  #openDoor(character: Character): void {
    if (this.#rifle.parent) this.putAway();
    this.#place(this.#door, this.#turned(-0.62, 0, 0.45), 1);
    this.#door.swung = 0;
    character.interact({ right: this.#door.handle, grip: { bar: BAR }, time: 0.8 });
  }

  #pickUp(character: Character): void {
    const hadSomething = character.isInteracting("left") && !this.#rifle.parent;
    this.putAway();
    if (hadSomething) return;
    this.#place(this.#ball, this.#turned(0.2, BALL, 0.4), 1.2);
    character.interact({ left: this.#onBall, grip: { ball: BALL }, time: 1.2, carry: true });
  }

  #drawRifle(character: Character): void {
    const [rifle, palm] = [this.#rifle, character.getPalm("right")];
    const [chest, left, right] = [
      character.getBone("upperChest") ?? character.getBone("chest"),
      character.getBone("leftUpperArm"),
      character.getBone("rightUpperArm"),
    ];
    if (!(palm && chest && left && right)) throw new Error("a rifle needs a humanoid with a chest and two hands");
    this.putAway();
    // The rifle is laid out in the world, turned to the left so that aiming brings the left shoulder forward.
    const shoulders = left.getWorldPosition(new THREE.Vector3()).lerp(right.getWorldPosition(new THREE.Vector3()), 0.5);
    this.#place(rifle, shoulders.sub(this.#figure.model.position).add(this.#turned(-0.08, -0.09, 0.29)), 0);
    rifle.rotateY(0.5).add(rifle.hold.copy(rifle.grips[1]));
    chest.attach(rifle.hold);
    const unit = 1 / palm.getWorldScale(new THREE.Vector3()).x;
    rifle.quaternion.copy(rifle.grips[1].quaternion).invert();
    rifle.position
      .copy(LEFT)
      .multiplyScalar(BAR * unit)
      .applyQuaternion(rifle.quaternion);
    rifle.scale.setScalar(unit);
    palm.add(rifle);
    character.setWeapon(rifle.muzzle);
    character.interact({ left: rifle.grips[0], right: rifle.hold, grip: { bar: BAR }, time: 0.8, look: false });
  }

  #duck(character: Character, isDucking: boolean): void {
    this.#isDucking = isDucking;
    const { facing, legLength } = character.rig;
    const [share, ahead] = [Number(isDucking), new THREE.Vector3().copy(facing)];
    const bow = new THREE.Quaternion().setFromAxisAngle(UP.clone().cross(ahead), 0.55 * share);
    const shift = ahead.multiplyScalar(-0.1).addScaledVector(UP, -0.33);
    character.setOffset("hips", shift.multiplyScalar(share * legLength), bow);
  }
}
