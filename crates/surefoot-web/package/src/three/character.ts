/** A three.js model whose feet, hands and gaze are adjusted. */

import { type AnimationClip, type AnimationMixer, Object3D } from "three";
import { type Interaction, isRight, type Weapon } from "../actions.js";
import { Character as CoreCharacter } from "../character.js";
import type { Move } from "../poses.js";
import type { RootMove } from "../root-motion.js";
import type { Effector, Goal, Grip, Part, Side, Vec3Like } from "../types.js";
import type { RayCallback, World } from "../world.js";
import { Bones } from "./bones.js";
import { Tracks } from "./clips.js";
import { Follower, type FollowOptions } from "./follower.js";
import { characterModels, Ground } from "./ground.js";
import { matchNodes } from "./nodes.js";
import { moveInWorld, WorldPlace } from "./place.js";
import { Playback } from "./playback.js";
import { Rig, type RigOptions } from "./rig.js";
import { linksOf, type Model, sceneOf } from "./vrm.js";

export type { FollowOptions };

/** What a three.js character may be given. None of it is required. */
export interface CharacterOptions extends RigOptions {
  /** The mixer that plays its clips. Without one, its steps are learnt from its poses. */
  readonly mixer?: AnimationMixer | null | undefined;
  /** Objects, which become a `Ground` of its own; a `Ground` to share; or your own answers to rays. Default: none. */
  readonly ground?: Object3D | readonly Object3D[] | World | RayCallback | null | undefined;
  /** Whether the mixer plays clips that travel at the rate that the feet advise for stairs and slopes. Default false. */
  readonly paced?: boolean | undefined;
  /** Whether the model is moved by the travel of its clips, or a function that moves it by each frame's. Default false. */
  readonly rootMotion?: CoreCharacter["rootMotion"] | undefined;
  /** The rig of another copy of the same model, in place of measuring this one by the other options. */
  readonly rig?: Rig | undefined;
}

/** An interaction whose goals may be objects. A palm turns as its object does: fingers along +Y, and facing +Z. */
export interface ObjectInteraction extends Interaction<Vec3Like | Goal | Object3D> {
  /** What the fingers close round, on an object. Default: nothing. */
  readonly grip?: Grip | undefined;
}

const SIDES = ["left", "right"] as const;

/** Move the model and update its mixer as usual, and then call `update`, which reads both and adjusts its bones. */
export class Character extends CoreCharacter {
  declare readonly rig: Rig;
  /** The model. Its place in the world is the root. */
  readonly object: Object3D;
  /** The object for each of the rig's joints. */
  readonly bones: readonly Object3D[];
  /** With `null`, `clipTimes` and `clipWeights` are left for you to fill in. */
  mixer: AnimationMixer | null;
  /** Whether the actions of clips that travel take the report's `paceRate`, on top of their own time scales. */
  paced: boolean;
  #dt = 0;
  readonly #bones: Bones;
  readonly #joints: ReadonlyMap<Object3D, number>;
  readonly #tracks: Tracks;
  readonly #playback: Playback;
  readonly #place = new WorldPlace();
  /** In the order of the rig's effectors. */
  readonly #followers: (Follower | undefined)[];
  /** For each hand: the object of its last interaction, and its palm. */
  readonly #objects: (Follower | undefined)[] = [undefined, undefined];
  readonly #palms: (Object3D | undefined)[] = [undefined, undefined];
  #muzzle: Follower | undefined;
  readonly #ownGround: Ground | undefined;

  /** `model` is a loaded one, such as `gltf.scene`, or a `VRM`, whose `update` comes after this one's. */
  constructor(model: Model, options: CharacterOptions = {}) {
    const { rig = new Rig(model, options), mixer = null, ground = null, paced = false, rootMotion = false } = options;
    super(rig);
    const object = sceneOf(model);
    this.object = object;
    this.bones = matchNodes(object, rig.joints);
    this.mixer = mixer;
    this.paced = paced;
    this.rootMotion = rootMotion;
    this.id = object.id;
    this.#joints = new Map(this.bones.map((bone, index) => [bone, index]));
    const links = linksOf(model, this.#joints);
    this.#bones = new Bones(this.bones, links);
    this.#tracks = new Tracks(object, this.#joints, links);
    this.#playback = new Playback(rig, this.#tracks);
    this.#followers = rig.effectors.map(() => undefined);
    characterModels.add(object);
    if (isObjects(ground)) this.ground = this.#ownGround = new Ground(...[ground].flat());
    else this.ground = ground;
  }

  /** The bone that plays a part of a humanoid, if any does. */
  getBone(part: Part): Object3D | undefined {
    const joint = this.rig.humanoid[part];
    return joint === undefined ? undefined : this.bones[joint];
  }

  /** Makes an object the target, wherever it goes, until another is set or it is cleared. */
  follow(effector: Effector, object: Object3D, options: FollowOptions = {}): this {
    this.#followers[this.rig.findEffector(effector)] = new Follower(object, options);
    return this;
  }

  override setTarget(effector: Effector, target: Vec3Like | Goal): this {
    if ("isObject3D" in target) throw new TypeError("an Object3D is no point\n  give it to `follow` instead");
    this.#followers[this.rig.findEffector(effector)] = undefined;
    return super.setTarget(effector, target);
  }

  override clearTarget(effector: Effector): this {
    this.#followers[this.rig.findEffector(effector)] = undefined;
    return super.clearTarget(effector);
  }

  /** An object on a hand's palm, with its fingers along +Y and facing +Z. Attach to it what the hand carries. */
  getPalm(side: Side): Object3D | undefined {
    const index = Number(isRight(side));
    const palm = this.#palms[index] ? null : this.rig.palm(side);
    if (palm) {
      const object = new Object3D();
      object.position.copy(palm.position);
      object.quaternion.set(palm.orientation.x, palm.orientation.y, palm.orientation.z, palm.orientation.w);
      this.bones[palm.joint].add(object);
      this.#palms[index] = object;
    }
    return this.#palms[index];
  }

  /** An object is followed wherever it goes, until the hand carries it or lets go. */
  override interact(interaction: ObjectInteraction): this {
    const options = { orientation: true, grip: interaction.grip };
    const [left, right] = SIDES.map((side) => {
      const target = interaction[side];
      return target && "isObject3D" in target ? new Follower(target, options).update(this.#joints) : target;
    });
    super.interact({ ...interaction, left, right });
    [left, right].forEach((goal, index) => {
      if (!goal) return;
      this.#objects[index] = goal instanceof Follower ? goal : undefined;
      this.#followers[this.rig.findEffector(`hands.${SIDES[index]}`)] = undefined;
    });
    return this;
  }

  /** The muzzle may be any object that hangs from one of the bones. The barrel runs along its +Z. */
  override setWeapon(weapon: Weapon | Object3D | null): this {
    const isObject = weapon !== null && "isObject3D" in weapon;
    const muzzle = isObject ? new Follower(weapon, { orientation: true }).update(this.#joints) : undefined;
    if (muzzle && muzzle.joint === undefined) throw new Error("a weapon must hang from one of the character's bones");
    this.#muzzle = muzzle;
    return super.setWeapon(isObject ? (muzzle as Weapon) : weapon);
  }

  /** A move as a clip for this model's mixer, with `fps` keys a second. */
  bake(move: Move, fps = 30): AnimationClip {
    return this.#tracks.write(this.own(move).bake(fps));
  }

  /** Puts the bones back as they were animated. Updates need no such call; use it before exporting or cloning. */
  restore(): this {
    this.#bones.read(this.animated);
    this.#bones.write(this.animated, this.animated);
    return this;
  }

  /** Puts the bones back, and frees its memory. */
  override dispose(): void {
    if (!this.owned.isDisposed) this.restore();
    for (const palm of this.#palms) palm?.removeFromParent();
    this.#ownGround?.dispose();
    super.dispose();
  }

  /** @internal */
  override startStep(dt: number): void {
    super.startStep(dt);
    this.#dt = dt;
  }

  protected override readHost(): void {
    this.#place.update(this.object);
    this.root.copy(this.#place);
    this.#bones.read(this.animated);
    if (this.mixer) this.#playback.read(this.mixer, this.clipTimes, this.clipWeights, this.layerWeights);
    for (let index = 0; index < this.#followers.length; index++) {
      const follower = this.#followers[index];
      if (follower) super.setTarget(this.rig.effectors[index], follower.update(this.#joints));
    }
    for (let index = 0; index < SIDES.length; index++) {
      const object = this.#objects[index];
      if (object && this.isInteracting(SIDES[index])) this.moveObject(SIDES[index], object.update(this.#joints));
    }
    // A muzzle that has been taken off the bones has no joint, and so is no weapon.
    if (this.#muzzle) super.setWeapon(this.#muzzle.update(this.#joints) as Weapon);
  }

  protected override moveHost(move: RootMove): void {
    // A paced cycle plays faster than it should travel.
    const share = this.paced ? this.report.paceSpeed / this.report.paceRate : 1;
    move.translation.x *= share;
    move.translation.y *= share;
    move.translation.z *= share;
    if (typeof this.rootMotion === "function") this.rootMotion(move);
    else moveInWorld(this.object, move);
    this.#place.update(this.object);
    this.root.copy(this.#place);
  }

  protected override writeHost(): void {
    this.#bones.write(this.animated, this.adjusted);
    const { mixer, report } = this;
    if (!this.paced || !mixer || report.paceRate === 1) return;
    this.#playback.advance(mixer, (report.paceRate - 1) * this.#dt * mixer.timeScale);
  }
}

function isObjects(ground: CharacterOptions["ground"]): ground is Object3D | readonly Object3D[] {
  return Array.isArray(ground) || (typeof ground === "object" && ground !== null && "isObject3D" in ground);
}
