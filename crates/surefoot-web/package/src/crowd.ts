/** Many characters at once. */

import { RawCrowd } from "../wasm/surefoot.js";
import type { Character } from "./character.js";
import { Owned } from "./module.js";
import { type RayCallback, stepIn, type World } from "./world.js";

/** Characters that are updated together. Those that share a rig are solved side by side, with the same bits as alone. */
export class Crowd {
  /** What all of them meet, in place of their own `ground`. */
  ground: World | RayCallback | null;
  readonly #owned = new Owned("crowd", () => new RawCrowd());
  #characters: readonly Character[] = [];

  /** Starts with no members. */
  constructor(ground: World | RayCallback | null = null) {
    this.ground = ground;
  }

  /** Its members, in the order that they were added. */
  get characters(): readonly Character[] {
    return this.#characters;
  }

  /** Adds characters, which should then not be updated by themselves. One that is disposed of leaves the crowd. */
  add(...characters: Character[]): this {
    return this.#become([...new Set([...this.#characters, ...characters])]);
  }

  /** Takes characters out, to be updated by themselves again. */
  remove(...characters: Character[]): this {
    return this.#become(this.#characters.filter((character) => !characters.includes(character)));
  }

  /** As `Character.update`, for every member. Listeners hear of events once all have moved. */
  update(dt: number): this {
    if (this.#characters.some(isDisposed)) this.#become(this.#characters);
    const characters = this.#characters;
    for (let index = 0; index < characters.length; index++) characters[index].startStep(dt);
    stepIn(this.ground, this.#owned.raw);
    for (let index = 0; index < characters.length; index++) characters[index].finishStep();
    for (let index = 0; index < characters.length; index++) characters[index].tellListeners();
    return this;
  }

  /** Frees its own memory, and leaves its characters as they are. */
  dispose(): void {
    this.#owned.dispose();
  }

  #become(characters: readonly Character[]): this {
    const { raw } = this.#owned;
    this.#characters = characters.filter((character) => !isDisposed(character));
    raw.clear();
    for (const character of this.#characters) raw.add(character.owned.raw);
    return this;
  }
}

function isDisposed(character: Character): boolean {
  return character.owned.isDisposed;
}
