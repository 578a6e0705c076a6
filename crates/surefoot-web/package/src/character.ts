/** One character, in any engine. */

import { FLAT_KEYS, PARTS } from "../wasm/names.js";
import { check_key, RawCharacter, type RawSnapshot } from "../wasm/surefoot.js";
import {
  findPart,
  GOAL_SIZE,
  type Impulse,
  type Interaction,
  isRight,
  NO_SHIFT,
  NO_TURN,
  putGoal,
  putImpulse,
  putInteraction,
  type Weapon,
} from "./actions.js";
import { Box, takeBoxes } from "./box.js";
import { valueText } from "./convert.js";
import { JOINT_SIZE, Transform, transformNumbers } from "./math.js";
import { Owned } from "./module.js";
import { flatPose, type Move, type Pose } from "./poses.js";
import { type CharacterEvent, type EventType, Report } from "./report.js";
import type { Rig } from "./rig.js";
import { applyMove, RootMove, Warp, type WarpOptions } from "./root-motion.js";
import type { Effector, FlatKey, FlatPose, Goal, JsonFile, QuatLike, Side, Value, Vec3Like } from "./types.js";
import { check, ReusedList, wire } from "./wire.js";
import { type RayCallback, stepIn, type World } from "./world.js";

/** The numbers of a frame that come before those for each leg, clip, key and joint. */
const FRAME_SIZE = JOINT_SIZE + 9;
const NO_BOXES: readonly Box[] = [];

type Listener = (event: Readonly<CharacterEvent>) => void;

/** A character's state, kept for rollback. */
export class Snapshot {
  /** @internal */
  readonly owned: Owned<RawSnapshot>;

  /** Keeps the state that a character has now. */
  constructor(character: Character) {
    this.owned = new Owned("snapshot", () => character.owned.raw.new_snapshot());
  }

  /** Frees its memory. */
  dispose(): void {
    this.owned.dispose();
  }
}

export interface Character extends FlatPose {}

/**
 * One character: write its `root` and its `animated` pose, call `update`, and show its `adjusted` pose.
 *
 * It has every flat pose key as a property, such as `Hx`. One that has been set holds until it is released. One that
 * has not reads as the animation has it.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines the keys
export class Character {
  /** Its kind, which it may share with others. */
  readonly rig: Rig;
  /** What the feet and hands meet. Default: nothing. */
  ground: World | RayCallback | null;
  /** What the last update did. */
  readonly report: Report;
  /** A whole number that this character's rays carry, so that the world can skip its collider. Default 0. */
  id = 0;
  /** From model space to world space. */
  readonly root = new Transform();
  /** The pose from the animation: each joint's position, quaternion and scale. An update never changes it. */
  readonly animated: Float32Array;
  /** The pose to show, in the same form. */
  readonly adjusted: Float32Array;
  /**
   * Whether an update takes the travel out of the clips, and moves the root by it. A function is given each frame's
   * move instead, to move the root as far as it can. Default false.
   */
  rootMotion: boolean | ((move: Readonly<RootMove>) => void) = false;
  /** The root's velocity over its ground, in world units a second. Default: measured, which lags a little. */
  velocity: Vec3Like | null = null;
  /** Whether it is jumping or falling, so that its feet let go. Default false. */
  airborne = false;
  /** Contact curves of your own, one for each leg: a foot bears weight at 0.5 and above. Default: none. */
  contacts: ArrayLike<number> | null = null;
  /** How much of the move and the held keys shows, from 0, the animation, to 1. Default 1. */
  poseWeight = 1;
  /** The seconds into the move. Each update adds to it, and the move holds its last pose. */
  moveTime = 0;
  /** Whether the report has debug lines. Default false. */
  drawsLines = false;

  /** @internal */
  readonly owned: Owned<RawCharacter>;
  /** NaN where a key is not held. */
  readonly #keys = new Float32Array(FLAT_KEYS.length).fill(Number.NaN);
  readonly #hurtBoxes = new ReusedList(() => new Box());
  readonly #activeBoxes = new ReusedList(() => new Box());
  #listeners: readonly { type: EventType; listener: Listener }[] = [];
  #move: Move | null = null;
  #warp: Warp | null = null;
  readonly #rootMove = new RootMove();
  #clipTimes = new Float32Array(0);
  #clipWeights = new Float32Array(0);
  #layerWeights = new Float32Array(0);

  static {
    FLAT_KEYS.forEach((key, index) => {
      Object.defineProperty(Character.prototype, key, {
        get(this: Character): number {
          if (!Number.isNaN(this.#keys[index])) return this.#keys[index];
          this.#sendFrame(0);
          return this.owned.raw.key(index);
        },
        set(this: Character, value: number): void {
          this.rig.requirePuppet();
          if (Math.abs(value) < Number.POSITIVE_INFINITY) this.#keys[index] = value;
        },
      });
    });
  }

  /** Starts at rest, with the weights and targets that the rig gives a new character. */
  constructor(rig: Rig, ground: World | RayCallback | null = null) {
    this.owned = new Owned("character", () => new RawCharacter(rig.owned.raw));
    this.rig = rig;
    this.ground = ground;
    this.report = new Report(rig);
    this.animated = new Float32Array(rig.joints.flatMap((joint) => transformNumbers(joint.rest)));
    this.adjusted = this.animated.slice();
  }

  /** For each of the rig's clips, the seconds since its first key. It is replaced when the rig gains a clip. */
  get clipTimes(): Float32Array {
    this.#clipTimes = grown(this.#clipTimes, this.rig.clips.length);
    return this.#clipTimes;
  }

  /** The same for each one's share of the pose. Where they leave most of it, the steps are learnt live. */
  get clipWeights(): Float32Array {
    this.#clipWeights = grown(this.#clipWeights, this.rig.clips.length);
    return this.#clipWeights;
  }

  /** The same for each one's weight as a layer, which plays over the others and leaves the legs to them. */
  get layerWeights(): Float32Array {
    this.#layerWeights = grown(this.#layerWeights, this.rig.clips.length);
    return this.#layerWeights;
  }

  /** Steps the feet, and then whatever has a target. `dt` is in seconds, and 0 is a pause. */
  update(dt: number): this {
    this.startStep(dt);
    stepIn(this.ground, this.owned.raw);
    this.finishStep();
    this.tellListeners();
    return this;
  }

  /** Gives an effector a point in world space or a goal. It is copied, and holds. It ends a hand's interaction. */
  setTarget(effector: Effector, target: Vec3Like | Goal): this {
    const index = this.rig.findEffector(effector);
    wire.send(GOAL_SIZE);
    putGoal(target);
    this.owned.raw.set_target(index);
    return this;
  }

  /** Lets it return smoothly to the animation. A hand lets go of whatever it holds. */
  clearTarget(effector: Effector): this {
    this.owned.raw.clear_target(this.rig.findEffector(effector));
    return this;
  }

  /** Bends a clip's root motion to arrive at `target`, in world space, whenever it plays. The target is followed. */
  warp(clip: string | number, target: Vec3Like, options: WarpOptions = {}): this {
    this.#warp = new Warp(this.rig, clip, target, options);
    this.owned.raw.clear_warp();
    return this;
  }

  /** Lets every clip follow its own path. */
  clearWarp(): this {
    this.#warp = null;
    this.owned.raw.clear_warp();
    return this;
  }

  /** Sends a hand, or both, to an object. Each goal is that hand's target until it is cleared, or is out of reach. */
  interact(interaction: Interaction): this {
    putInteraction(interaction, this.rig.clips);
    check(this.owned.raw.interact(interaction.carry ?? false, interaction.look ?? true));
    return this;
  }

  /** Tells an interacting hand where its object is now. It does nothing once the hand carries it, or has let go. */
  moveObject(side: Side, target: Vec3Like | Goal): this {
    wire.send(GOAL_SIZE);
    putGoal(target);
    this.owned.raw.move_object(isRight(side));
    return this;
  }

  /** Whether a hand is on its way to an object, or has it. */
  isInteracting(side: Side): boolean {
    return this.owned.raw.is_interacting(isRight(side));
  }

  /** Whether a hand has arrived on an object, and has not let go. */
  isHolding(side: Side): boolean {
    return this.owned.raw.is_holding(isRight(side));
  }

  /** Says what the effector `aim` aims, and a recoil kicks. It can change at any time. Default: none. */
  setWeapon(weapon: Weapon | null): this {
    wire.send(7).putVector(weapon?.position ?? NO_SHIFT);
    wire.putRotation(weapon?.orientation ?? NO_TURN);
    this.owned.raw.set_weapon(weapon?.joint ?? -1);
    return this;
  }

  /** Plays a hit or a recoil over the aimed pose. Feet stay planted, and hands on their targets. */
  addImpulse(impulse: Impulse): this {
    putImpulse(impulse);
    check(this.owned.raw.add_impulse(impulse.part === undefined ? -1 : findPart(impulse.part)));
    return this;
  }

  /** Fades to a lasting offset in model space, for a duck or a lean. No shift and no turn end it. */
  setOffset(part: "hips" | "chest", shift?: Vec3Like, turn?: QuatLike): this {
    wire.send(7).putVector(shift ?? NO_SHIFT);
    wire.putRotation(turn ?? NO_TURN);
    check(this.owned.raw.set_offset(findPart(part)));
    return this;
  }

  /** Any parameter's value for this character. */
  get(name: string): Value {
    return JSON.parse(this.owned.raw.get(name));
  }

  /** Changes one of this character's own parameters. A weight, such as `feet.weight`, fades, and allocates nothing. */
  set(name: string, value: Value): this {
    const index = this.rig.numberParameter(name);
    if (index !== undefined && typeof value === "number") {
      wire.send(1).heap[wire.at] = value;
      check(this.owned.raw.set_number(index));
    } else {
      this.owned.raw.set(name, valueText(value));
    }
    return this;
  }

  /** Ends every fade, so that the next update has each weight as it was set. */
  finishFades(): this {
    this.owned.raw.finish_fades();
    return this;
  }

  /** Makes the next update start afresh. Moves of more than about a leg's length do so by themselves. */
  teleport(): this {
    this.owned.raw.teleport();
    return this;
  }

  /** Holds every key at what a pose file has, in full or in the flat form. */
  setPose(pose: JsonFile): this {
    return Object.assign(this, flatPose(pose));
  }

  /** The outcome of the last update, as a portable pose. */
  getPose(): Pose {
    return JSON.parse(this.owned.raw.pose());
  }

  /** Gives these keys, or with none given all of them, back to the animation. Lower `poseWeight` first to ease out. */
  release(...keys: FlatKey[]): this {
    keys.forEach(check_key);
    for (const key of keys.length > 0 ? keys : FLAT_KEYS) this.#keys[FLAT_KEYS.indexOf(key)] = Number.NaN;
    return this;
  }

  /** The move that plays over the animation, under any held keys. Setting it starts it from 0. Default: none. */
  get move(): Move | null {
    return this.#move;
  }

  set move(move: Move | null) {
    if (move) this.owned.raw.play(this.own(move).owned.raw);
    else this.owned.raw.stop();
    this.#move = move;
    this.moveTime = 0;
  }

  /** A box for each part, in world space, as of the last update. The next call reuses them. */
  hurtBoxes(): readonly Box[] {
    this.rig.requirePuppet();
    return takeBoxes(this.owned.raw.hurt_boxes(), this.#hurtBoxes, PARTS);
  }

  /** As `hurtBoxes`, for the boxes of the move that are active. Give a move and its time if it plays as a baked clip. */
  activeBoxes(move: Move | null = this.#move, time?: number): readonly Box[] {
    if (!move) return NO_BOXES;
    wire.send(1).heap[wire.at] = this.moveTime;
    if (time !== undefined) wire.heap[wire.at] = time;
    return takeBoxes(this.owned.raw.active_boxes(this.own(move).owned.raw), this.#activeBoxes, move.boxNames);
  }

  /** Calls `listener` after each update in which this happened. The event is reused, so copy what you keep. */
  addEventListener(type: EventType, listener: Listener): void {
    this.removeEventListener(type, listener);
    this.#listeners = [...this.#listeners, { type, listener }];
  }

  /** Stops calling a listener that was added for this type. */
  removeEventListener(type: EventType, listener: Listener): void {
    this.#listeners = this.#listeners.filter((known) => known.type !== type || known.listener !== listener);
  }

  /** Its weights, targets and footholds as bytes, for a saved game or the network. Held keys and moves are not in it. */
  saveState(): Uint8Array {
    return this.owned.raw.save_state();
  }

  /** Takes on a saved state. Throws, saying which, if it is damaged or of another kind of character or release. */
  loadState(bytes: Uint8Array): this {
    this.owned.raw.load_state(bytes);
    return this;
  }

  /** Copies its state into a snapshot. Unlike `saveState`, this allocates nothing. */
  takeSnapshot(snapshot: Snapshot): this {
    this.owned.raw.take_snapshot(snapshot.owned.raw);
    return this;
  }

  /** Takes on a snapshot's state. The same frames then give the same bits. */
  rollBack(snapshot: Snapshot): this {
    this.owned.raw.roll_back(snapshot.owned.raw);
    return this;
  }

  /** Frees its memory. */
  dispose(): void {
    this.owned.dispose();
  }

  /** For an engine's adapter: fills in the root, the animated pose and the clips. It may run more than once a frame. */
  protected readHost(): void {}

  /** For an engine's adapter: takes a frame of root motion, and leaves `root` where that ends up. */
  protected moveHost(move: RootMove): void {
    if (typeof this.rootMotion === "function") this.rootMotion(move);
    else applyMove(move, this.root.position, this.root.quaternion);
  }

  /** For an engine's adapter: shows the adjusted pose. */
  protected writeHost(): void {}

  /** @internal */
  startStep(dt: number): void {
    if (typeof dt !== "number") throw new TypeError("`update` needs the seconds since the last frame");
    if (this.#move && dt > 0 && dt < Number.POSITIVE_INFINITY) this.moveTime += dt;
    this.#sendFrame(dt);
    if (!this.rootMotion) return;
    const { raw } = this.owned;
    this.#warp?.send(raw);
    wire.receive(raw.take_root_motion()).takeVector(this.#rootMove.translation).takeRotation(this.#rootMove.rotation);
    this.moveHost(this.#rootMove);
    wire.send(JOINT_SIZE).putTransform(this.root);
    raw.set_root();
  }

  /** @internal */
  finishStep(): void {
    wire.receive(this.owned.raw.send_output()).takeArray(this.adjusted);
    this.report.take();
    this.writeHost();
  }

  /** @internal */
  tellListeners(): void {
    const { events } = this.report;
    const listeners = this.#listeners;
    for (let event = 0; event < events.length; event++) {
      for (let index = 0; index < listeners.length; index++) {
        if (listeners[index].type === events[event].type) listeners[index].listener(events[event]);
      }
    }
  }

  /** In the order that `src/character.rs` reads it. */
  #sendFrame(dt: number): void {
    this.readHost();
    const { contacts, clipTimes, clipWeights, layerWeights, animated } = this;
    const legs = this.rig.legs.length;
    wire.send(FRAME_SIZE + legs + 3 * clipTimes.length + this.#keys.length + animated.length).putTransform(this.root);
    wire.heap[wire.at++] = dt;
    wire.putFlag(this.airborne).putOptionalVector(this.velocity).putFlag(Boolean(contacts));
    wire.heap[wire.at++] = this.poseWeight;
    wire.heap[wire.at++] = this.moveTime;
    for (let leg = 0; contacts && leg < legs; leg++) wire.heap[wire.at + leg] = contacts[leg];
    wire.skip(legs).putArray(clipTimes).putArray(clipWeights).putArray(layerWeights);
    wire.putArray(this.#keys).putArray(animated);
    this.owned.raw.read_input(this.id, this.drawsLines);
  }

  /** @internal */
  protected own(move: Move): Move {
    if (move.rig !== this.rig) throw new Error("this move was made for another rig\n  make a Move for each rig");
    return move;
  }
}

function grown(numbers: Float32Array<ArrayBuffer>, length: number): Float32Array<ArrayBuffer> {
  if (numbers.length === length) return numbers;
  const longer = new Float32Array(length);
  longer.set(numbers);
  return longer;
}
