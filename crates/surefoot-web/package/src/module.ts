/** Loading the WebAssembly module, and owning what lives in it. */

import instantiate from "../wasm/surefoot.js";

let memory: WebAssembly.Memory | undefined;
let loading: Promise<void> | undefined;

/** Where `surefoot/surefoot.wasm` is served, or its bytes. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** Loads the WebAssembly module. Await it once, before anything else; later calls do nothing. */
export function init(source: ModuleSource): Promise<void> {
  if (source) return loadOnce(async () => source);
  return Promise.reject(new TypeError("a slim entry point has no module\n  give `init` the URL of surefoot.wasm"));
}

/** @internal */
export function loadOnce(find: () => Promise<ModuleSource>): Promise<void> {
  loading ??= load(find).catch((cause: unknown) => {
    loading = undefined;
    throw new Error(`could not load Surefoot's module, which needs WebAssembly with SIMD: ${cause}`, { cause });
  });
  return loading;
}

async function load(find: () => Promise<ModuleSource>): Promise<void> {
  memory = (await instantiate({ module_or_path: await find() })).memory;
}

/** @internal The module's memory. Fails, saying what to do, until it is loaded. */
export function requireModule(): WebAssembly.Memory {
  if (!memory) throw new Error("Surefoot is not loaded yet\n  call `await init()` first");
  return memory;
}

/** @internal While the module waits for the answer to a ray, the rig and its characters are borrowed. */
export const step = { isRunning: false };

/** @internal */
export function requireNoStep(): void {
  if (step.isRunning) throw new Error("a ray callback cannot use a rig, a character or a crowd\n  wait for `update`");
}

/** @internal An object in the module. The garbage collector frees it in the end, if `dispose` does not. */
export class Owned<Raw extends { free(): void }> {
  readonly #noun: string;
  #raw: Raw | undefined;

  constructor(noun: string, make: () => Raw) {
    requireModule();
    requireNoStep();
    this.#noun = noun;
    this.#raw = make();
  }

  get isDisposed(): boolean {
    return this.#raw === undefined;
  }

  get raw(): Raw {
    requireNoStep();
    return this.rawDuringStep;
  }

  get rawDuringStep(): Raw {
    if (!this.#raw) throw new Error(`this ${this.#noun} has been disposed of`);
    return this.#raw;
  }

  dispose(): void {
    requireNoStep();
    this.#raw?.free();
    this.#raw = undefined;
  }
}
