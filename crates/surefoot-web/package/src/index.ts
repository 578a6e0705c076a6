/** Surefoot for any engine, or none. `surefoot/three` is the same for three.js. */

export { init } from "./embedded.js";
export * from "./slim.js";
