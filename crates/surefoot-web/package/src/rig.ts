/** One kind of character. */

import { type RawRig, RawSource } from "../wasm/surefoot.js";
import { isRight, type Palm } from "./actions.js";
import { fileBytes, floats, indices, valueText } from "./convert.js";
import { Quat, transformNumbers, Vec3 } from "./math.js";
import { Owned } from "./module.js";
import type { Clip, Effector, Joint, JsonFile, Parameter, Part, Side, Skin, Value, Vec3Like } from "./types.js";
import { wire } from "./wire.js";

/** What may be chosen instead of measured. */
export interface RigSettings {
  /** A rig file, as any other front end reads and writes it. */
  readonly file?: JsonFile | undefined;
  /** Any parameters, by name. They are set after the file. */
  readonly parameters?: Readonly<Record<string, Value>> | undefined;
}

/** What is known about a character. Whatever is not given is measured. */
export interface RigSource extends RigSettings {
  /** Parents first. */
  readonly joints: readonly Joint[];
  /** Without it, soles, palms and boxes are estimated from the joints. */
  readonly skin?: readonly Skin[] | undefined;
  /** The clips whose steps and root motion are to be found. */
  readonly clips?: readonly Clip[] | undefined;
  /** Each part's joint, in place of detection. */
  readonly humanoid?: Readonly<Partial<Record<Part, number>>> | undefined;
}

/** A clip that a rig knows. */
export interface RigClip {
  /** May be empty. */
  readonly name: string;
  /** At which it travels without sliding, in model space and model units a second. Zero if it is no cycle. */
  readonly velocity: Vec3Like;
  /** Whether it has root motion. */
  readonly travels: boolean;
}

type Description = Pick<Rig, "joints" | "humanoid" | "legs" | "legLength" | "facing" | "clips" | "effectors"> &
  Pick<Rig, "parameters" | "warnings">;

/** Everything measured and chosen for one kind of character. All of that kind can share it. */
export class Rig {
  /** @internal */
  readonly owned: Owned<RawRig>;
  #description!: Description;
  #numberParameters = new Map<string, number>();
  #isPosable = false;

  /** Measures a character. Throws if a setting or a joint cannot be used. */
  constructor(source: RigSource) {
    this.owned = new Owned("rig", () =>
      withSource(source, (raw) => raw.build(source.file === undefined ? undefined : fileBytes(source.file))),
    );
    this.#describe();
  }

  /** A hand's joint and its palm, or `null` if that side has no arm with an elbow and a hand. */
  palm(side: Side): Palm | null {
    if (wire.receive(this.owned.raw.palm(isRight(side))).takeIndex() === 0) return null;
    const palm = { joint: wire.takeIndex(), position: new Vec3(), orientation: new Quat() };
    wire.takeVector(palm.position).takeRotation(palm.orientation);
    return palm;
  }

  /** The skeleton, parents first. */
  get joints(): readonly Joint[] {
    return this.#description.joints;
  }

  /** Each part's joint. It is empty unless the character is a humanoid. */
  get humanoid(): Readonly<Partial<Record<Part, number>>> {
    return this.#description.humanoid;
  }

  /** Each leg's joints, from hip to foot. A humanoid's left leg is first. */
  get legs(): readonly (readonly number[])[] {
    return this.#description.legs;
  }

  /** The mean length of a leg from hip to ankle, in model units. Default lengths are shares of it. */
  get legLength(): number {
    return this.#description.legLength;
  }

  /** The direction in which the character faces at rest, in model space. */
  get facing(): Vec3Like {
    return this.#description.facing;
  }

  /** The clips that it was given, or else those in the rig file. */
  get clips(): readonly RigClip[] {
    return this.#description.clips;
  }

  /** Whatever can be given a target. */
  get effectors(): readonly Effector[] {
    return this.#description.effectors;
  }

  /** Every weight, target and setting that has a name. */
  get parameters(): readonly Parameter[] {
    return this.#description.parameters;
  }

  /** What it cannot do well for this character, one sentence each. */
  get warnings(): readonly string[] {
    return this.#description.warnings;
  }

  /** Throws, saying what to do, if the character has no legs. Such a rig still aims and reaches. */
  requireLegs(): void {
    this.owned.raw.require_legs();
  }

  /** The index of a joint, by its name or its path. Namespaces, punctuation and case may differ. */
  findJoint(name: string): number {
    return this.owned.raw.find_joint(name);
  }

  /** A setting, or the value that a new character starts with for a weight or a target. */
  get(name: string): Value {
    return JSON.parse(this.owned.raw.get(name));
  }

  /** Changes a setting for every character, or what new ones start with. It is too slow for every frame. */
  set(name: string, value: Value): this {
    this.owned.raw.set(name, valueText(value));
    this.#describe();
    return this;
  }

  /** Finds the steps and the root motion of one more clip. Returns its place in `clips`. */
  addClip(clip: Clip): number {
    withSource({ joints: this.joints, clips: [clip] }, (source) => source.add_clips_to(this.owned.raw));
    this.#describe();
    return this.clips.length - 1;
  }

  /** The text of a rig file: every setting and measurement, or with `measurements: false` only what was chosen. */
  toJson({ measurements = true }: { readonly measurements?: boolean } = {}): string {
    return this.owned.raw.to_json(measurements);
  }

  /** A clip of `source`, made to play on this character with its contacts kept. Throws unless both are humanoids. */
  retarget(source: Rig, clip: Clip): Clip {
    const gathered = RawSource.like(source.owned.raw);
    try {
      addClip(gathered, clip);
      return JSON.parse(gathered.retarget(source.owned.raw, this.owned.raw));
    } finally {
      gathered.free();
    }
  }

  /** Frees its memory, once its characters have been disposed of too. */
  dispose(): void {
    this.owned.dispose();
  }

  /** @internal Measures it for posing, the first time. Throws unless it is a humanoid. */
  requirePuppet(): void {
    if (!this.#isPosable) this.owned.raw.require_puppet();
    this.#isPosable = true;
  }

  /** @internal The place of a parameter that takes a fraction, such as a weight. */
  numberParameter(name: string): number | undefined {
    return this.#numberParameters.get(name);
  }

  /** @internal */
  findEffector(name: Effector): number {
    const index = this.effectors.indexOf(name);
    if (index < 0) throw new Error(`"${name}" cannot have a target\n  these can: ${this.effectors.join(", ")}`);
    return index;
  }

  #describe(): void {
    this.#description = JSON.parse(this.owned.raw.describe());
    const places = this.parameters.flatMap(({ name, kind }, index) =>
      kind === "number" ? [[name, index] as const] : [],
    );
    this.#numberParameters = new Map(places);
  }
}

function addClip(source: RawSource, { name, tracks }: Clip): void {
  for (const { joint, property, interpolation = "linear", times, values } of tracks) {
    source.add_track(joint, property, interpolation, floats(times), floats(values));
  }
  source.end_clip(name);
}

function withSource<Made>(
  { joints, skin = [], clips = [], humanoid = {}, parameters = {} }: RigSource,
  use: (source: RawSource) => Made,
): Made {
  const source = new RawSource();
  try {
    for (const { name, parent, rest } of joints) source.add_joint(name, parent, floats(transformNumbers(rest)));
    for (const mesh of skin) source.add_skin(floats(mesh.positions), indices(mesh.joints), floats(mesh.weights));
    for (const clip of clips) addClip(source, clip);
    for (const [part, joint] of Object.entries(humanoid)) source.add_part(part, joint);
    for (const [name, value] of Object.entries(parameters)) source.add_parameter(name, valueText(value));
    return use(source);
  } finally {
    source.free();
  }
}
