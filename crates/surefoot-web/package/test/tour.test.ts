/** The playground's level and controller, with no page. */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { init } from "surefoot/three";
import * as THREE from "three";
import { Level } from "../playground/level.js";
import { Motor } from "../playground/motor.js";
import { Tour } from "../playground/tour.js";

before(() => init());

const DT = 1 / 30;

test("the path is found again and gone round from anywhere, at a walk, at a run and with jumps", () => {
  const level = new Level();
  const [motor, tour, stuck] = [new Motor(level), new Tour(level), [] as string[]];
  const lines = [-12, -7.5, -4.1, -3, -1.9, -0.5, 1, 1.9, 3, 4.7, 6.6, 7.7];
  let time = 0;
  for (const [index, [x, z]] of lines.flatMap((x) => lines.map((z) => [x, z])).entries()) {
    const start = new THREE.Vector3(x, 0, z);
    motor.place(start.setY(level.heightAt(start)));
    const unseen = new Set(level.path);
    for (const end = time + 70; unseen.size > 0 && time < end; time += DT) {
      level.update(time);
      motor.update(tour.steer(motor.position), index % 3 === 0 ? 3.5 : 1.2, DT);
      if (index % 2 === 0 && Math.floor(time / DT) % 100 === 0) motor.jump();
      for (const corner of unseen) {
        if (Math.hypot(corner.x - motor.position.x, corner.z - motor.position.z) < 0.6) unseen.delete(corner);
      }
    }
    if (unseen.size > 0) stuck.push(`from ${x}, ${z} at ${motor.position.toArray().map((it) => it.toFixed(2))}`);
  }
  assert.deepEqual(stuck, []);
});
