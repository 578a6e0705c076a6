/** What a step did, in the order that `src/report.rs` writes it. */

import { Vec3 } from "./math.js";
import type { Rig } from "./rig.js";
import type { Effector, Side } from "./types.js";
import { ReusedList, wire } from "./wire.js";

const STATUSES = ["stepped", "badInput", "mismatched"] as const;
const REACH_STATUSES = ["reached", "outOfReach", "heldBack", "badInput"] as const;
const WARP_STATUSES = ["underWay", "arrived", "tooFar"] as const;
const EVENT_TYPES = [
  "footPlanted",
  "footLifted",
  "handTouched",
  "handReleased",
  "handArrived",
  "handLetGo",
  "handLostReach",
] as const;
const LINE_KINDS = ["ray", "hit", "sole", "foothold", "swing", "ground", "target", "sight"] as const;
const SIDES = ["left", "right"] as const;

// Places among a report's numbers. One for each leg, and two for each effector, come last.
const STATUS = 0;
const RAYS = 1;
const FOLLOWS_CLIP = 2;
const SLOPE = 3;
const SUPPORT_HEIGHT = 4;
const PACE_SPEED = 5;
const PACE_RATE = 6;
const RISE = 7;
const GAZE_ERROR = 8;
const AIM_ERROR = 9;
const WARP = 10;
const TOUCHING = 11;
const PLANTED = 13;

/** What an event tells of. Later releases may add more. */
export type EventType = (typeof EVENT_TYPES)[number];

/** Something that happened in a step, for a sound or a puff of dust. The next step reuses it. */
export class CharacterEvent {
  /** What happened. */
  type: EventType = "footPlanted";
  /** A foot's place in `Rig.legs`, or `null` for a hand. */
  leg: number | null = null;
  /** A hand's side, or `null` for a foot. */
  side: Side | null = null;
  /** The id that the world gave in its hit. */
  surface = 0;
  /** Where on the surface, in world space. For an interaction it is the palm. */
  readonly position = new Vec3();
  /** Out of the surface, in world space. */
  readonly normal = new Vec3();
}

/** A line to draw, in world space. The next step reuses it. */
export class Line {
  /** What it shows. */
  kind: (typeof LINE_KINDS)[number] = "ray";
  /** Where it starts. */
  readonly from = new Vec3();
  /** Where it ends. */
  readonly to = new Vec3();
}

/** What the last step did to one character. */
export class Report {
  /** What happened. */
  events: readonly Readonly<CharacterEvent>[] = [];
  /** Each ray, hit, sole, foothold, swing path, target and line of sight, if the character `drawsLines`. */
  lines: readonly Readonly<Line>[] = [];
  readonly #rig: Rig;
  readonly #numbers: Float32Array;
  readonly #events = new ReusedList(() => new CharacterEvent());
  readonly #lines = new ReusedList(() => new Line());

  /** @internal */
  constructor(rig: Rig) {
    this.#rig = rig;
    this.#numbers = new Float32Array(PLANTED + rig.legs.length + 2 * rig.effectors.length).fill(Number.NaN, RISE);
    this.#numbers.fill(1, PACE_SPEED, PACE_RATE + 1);
  }

  /** `badInput` if a number was not finite, and `mismatched` if the rig has changed its joints. Then nothing moved. */
  get status(): (typeof STATUSES)[number] {
    return STATUSES[this.#numbers[STATUS]];
  }

  /** How many rays the world was asked. */
  get rays(): number {
    return this.#numbers[RAYS];
  }

  /** Whether the steps came from one of the rig's clips, rather than being learnt from the poses. */
  get followsClip(): boolean {
    return this.#numbers[FOLLOWS_CLIP] === 1;
  }

  /** The angle at which the ground climbs over the coming step, in radians; negative downhill. */
  get slope(): number {
    return this.#numbers[SLOPE];
  }

  /** The smoothed height of the ground that carries the body, in world units. A camera can follow it. */
  get supportHeight(): number {
    return this.#numbers[SUPPORT_HEIGHT];
  }

  /** Multiply the speed that the player wants by this, for stairs and slopes. Choose the clips by the speed before it. */
  get paceSpeed(): number {
    return this.#numbers[PACE_SPEED];
  }

  /** Multiply the rate of the walk and the run by this. It suits the speed at which the root really moves. */
  get paceRate(): number {
    return this.#numbers[PACE_RATE];
  }

  /** The height of the stairs in the coming step, in world units and negative going down, or `null` on smooth ground. */
  get rise(): number | null {
    return this.#optional(RISE);
  }

  /** The angle between the gaze and its target, in radians. `null` if it has no target, or has given it up. */
  get gazeError(): number | null {
    return this.#optional(GAZE_ERROR);
  }

  /** How the character's warp is going, or went. `null` until its span begins. */
  get warp(): (typeof WARP_STATUSES)[number] | null {
    return WARP_STATUSES[this.#numbers[WARP]] ?? null;
  }

  /** The angle between the weapon's barrel and its target, in radians. `null` if it lacks either. */
  get aimError(): number | null {
    return this.#optional(AIM_ERROR);
  }

  /** Whether this hand is on a wall. */
  isTouching(side: Side): boolean {
    return this.#numbers[TOUCHING + SIDES.indexOf(side)] === 1;
  }

  /** Whether the foot at this place in `Rig.legs` is locked to the ground. */
  isPlanted(leg: number): boolean {
    return leg >= 0 && leg < this.#rig.legs.length && this.#numbers[PLANTED + leg] === 1;
  }

  /** Whether a hand, a chain or a part in full-body reach is on its target, and if not, why. `null` with no target. */
  reachStatus(effector: Effector): (typeof REACH_STATUSES)[number] | null {
    const status = this.#optional(this.#reach(effector));
    return status === null ? null : REACH_STATUSES[status];
  }

  /** How far it is from its target, in model units. `null` with no target. */
  reachDistance(effector: Effector): number | null {
    return this.#optional(this.#reach(effector) + 1);
  }

  /** @internal */
  take(): void {
    wire.takeArray(this.#numbers);
    const events = this.#events.take();
    for (let index = 0; index < events.length; index++) takeEvent(events[index]);
    const lines = this.#lines.take();
    for (let index = 0; index < lines.length; index++) {
      lines[index].kind = LINE_KINDS[wire.takeIndex()];
      wire.takeVector(lines[index].from).takeVector(lines[index].to);
    }
    this.events = events;
    this.lines = lines;
  }

  #reach(effector: Effector): number {
    return PLANTED + this.#rig.legs.length + 2 * this.#rig.findEffector(effector);
  }

  #optional(place: number): number | null {
    return Number.isNaN(this.#numbers[place]) ? null : this.#numbers[place];
  }
}

function takeEvent(event: CharacterEvent): void {
  event.type = EVENT_TYPES[wire.takeIndex()];
  const limb = wire.takeIndex();
  const isFoot = event.type === "footPlanted" || event.type === "footLifted";
  event.leg = isFoot ? limb : null;
  event.side = isFoot ? null : SIDES[limb];
  event.surface = wire.takeId();
  wire.takeVector(event.position).takeVector(event.normal);
}
