/** What users give, in the forms that the module takes. */

import { rotationNumbers, vectorNumbers } from "./math.js";
import { requireModule } from "./module.js";
import type { JsonFile, Value } from "./types.js";

export function fileBytes(file: JsonFile): Uint8Array {
  requireModule();
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  // Any of these would pass as `{}`, which is a valid pose and a valid rig file.
  if (file instanceof Promise || file instanceof Blob || file instanceof Response) {
    throw new TypeError(`a ${file.constructor.name} is not a file's contents\n  await its text or its bytes`);
  }
  return new TextEncoder().encode(typeof file === "string" ? file : JSON.stringify(file));
}

/** As a person would type it on the command line. */
export function valueText(value: Value): string {
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  return ("w" in value ? rotationNumbers(value) : vectorNumbers(value)).join();
}

export function floats(numbers: ArrayLike<number>): Float32Array {
  return numbers instanceof Float32Array ? numbers : new Float32Array(numbers);
}

export function indices(numbers: ArrayLike<number>): Uint32Array {
  return numbers instanceof Uint32Array ? numbers : new Uint32Array(numbers);
}
