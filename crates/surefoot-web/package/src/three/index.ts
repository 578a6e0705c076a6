/** Surefoot for three.js. */

export { init } from "../embedded.js";
export * from "./slim.js";
