// Steps a crowd through the npm package. `src/hosts.rs` starts it, and says what it is sent.

import { readSync, writeSync } from "node:fs";
import * as sf from "../../crates/surefoot-web/package/dist/index.js";

const [count, dt, normalY, normalZ] = process.argv.slice(2).map(Number);
const normal = { x: 0, y: normalY, z: normalZ };

function castRay({ origin, direction, length }, hit) {
  hit.distance = -(origin.y * normalY + origin.z * normalZ) / (direction.y * normalY + direction.z * normalZ);
  hit.normal.copy(normal);
  return hit.distance >= 0 && hit.distance <= length;
}

/** Says whether there was enough to fill `array`. */
function read(array) {
  for (let at = 0; at < array.byteLength; ) {
    const more = readSync(0, array, at, array.byteLength - at);
    if (more === 0) return false;
    at += more;
  }
  return true;
}

await sf.init();
const { joints, skin, clips } = sf.mannequinData();
const rig = new sf.Rig({ joints, skin, clips: clips.filter((clip) => clip.name === "walk") });
const characters = Array.from({ length: count }, () => new sf.Character(rig));
const crowd = new sf.Crowd(castRay).add(...characters);
const size = 7 + joints.length * sf.JOINT_SIZE;
const [order, inputs] = [new Uint8Array(1), new Float32Array(count * size)];

function animate(character, index) {
  const input = inputs.subarray(index * size, (index + 1) * size);
  character.root.position.copy({ x: input[0], y: input[1], z: input[2] });
  character.velocity = { x: input[3], y: input[4], z: input[5] };
  [character.clipTimes[0], character.clipWeights[0]] = [input[6], 1];
  character.animated.set(input.subarray(7));
}

while (read(order)) {
  if (String.fromCharCode(order[0]) !== "a") crowd.update(dt);
  else if (read(inputs)) characters.forEach(animate);
  writeSync(1, characters[count - 1].adjusted);
}
