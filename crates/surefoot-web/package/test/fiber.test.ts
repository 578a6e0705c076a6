/** The recipe for React Three Fiber, with a renderer that draws nothing. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, createRoot, extend } from "@react-three/fiber";
import { act, createElement, createRef, StrictMode, Suspense } from "react";
import { createMannequin, init } from "surefoot/three";
import * as THREE from "three";
import { DT, near, slab } from "./support.js";

test("a walker in strict mode stands on the level, and is put back when it is unmounted", async () => {
  Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
  // It is written from the manual when the tests start.
  const { Walker } = await import(String("./recipes/fiber.js"));
  await init();
  const [model, level] = [createMannequin(), createRef<THREE.Object3D>()];
  const ankle = () => (model.getObjectByName("leftFoot") ?? assert.fail()).getWorldPosition(new THREE.Vector3()).y;
  const walker = createElement(Walker, { model, level, clip: model.animations[0] });
  const scene = [
    createElement(Suspense, null, createElement("group", { position: [3, 0, 0] }, walker)),
    createElement("primitive", { object: slab(0.2), ref: level }),
  ];
  extend({ Group: THREE.Group });
  const root = createRoot({} as HTMLCanvasElement);
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, frameloop: "never", size: { width: 1, height: 1, top: 0, left: 0 } });
  await act(async () => root.render(createElement(StrictMode, null, ...scene)));
  for (let frame = 1; frame <= 60; frame++) advance(frame * DT);
  near(ankle(), 0.28, 0.005);
  await act(async () => root.unmount());
  near(ankle(), 0.08, 1e-6);
});
