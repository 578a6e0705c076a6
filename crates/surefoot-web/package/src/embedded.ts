/** The copy of the module that needs no help from a bundler. The slim entry points never lead here. */

import { loadOnce, type ModuleSource } from "./module.js";

/**
 * Loads the WebAssembly module. Await it once, before anything else; later calls do nothing.
 *
 * @param source Default: a copy that is embedded in a script. To leave that out of a bundle, import a slim entry point.
 */
export function init(source?: ModuleSource): Promise<void> {
  return loadOnce(async () => source ?? embedded());
}

async function embedded(): Promise<BufferSource> {
  const text = atob((await import("../wasm/embedded.js")).default);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
