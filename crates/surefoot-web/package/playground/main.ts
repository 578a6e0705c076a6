/** The playground: walk a character with IK off and on, pose it, or open your own. */

import { init } from "surefoot/three/slim";
import { attempt } from "./page.js";
import { Playground } from "./playground.js";

/** In seconds. A tab that was hidden does not leap ahead. */
const LONGEST_FRAME = 0.05;

async function start(): Promise<Playground> {
  await init("surefoot.wasm");
  const playground = await Playground.open();
  let last = performance.now();
  const frame = (): void => {
    const now = performance.now();
    playground.frame(Math.min((now - last) / 1000, LONGEST_FRAME));
    last = now;
    requestAnimationFrame(frame);
  };
  frame();
  return playground;
}

/** For the browser's console, by `await import("./main.js")`. */
export const playground = await attempt(start);
