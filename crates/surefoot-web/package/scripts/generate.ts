/** Writes what the package needs beside wasm-bindgen's output, and copies in the files that the repository keeps. */

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { flat_keys, initSync, part_names } from "../wasm/surefoot.js";
import { readme } from "./manual.js";

const module = readFileSync("wasm/surefoot_bg.wasm");
writeFileSync("wasm/embedded.js", `export default "${module.toString("base64")}";\n`);
writeFileSync("wasm/embedded.d.ts", "declare const base64: string;\nexport default base64;\n");

// The runtime's own lists become types, so that the two cannot drift apart.
initSync({ module });
const lists = [
  { name: "FLAT_KEYS", help: "Every flat pose key.", words: JSON.stringify(flat_keys()) },
  { name: "PARTS", help: "Every part of a humanoid, parents first.", words: JSON.stringify(part_names()) },
];
const scripts = lists.map(({ name, words }) => `export const ${name} = ${words};\n`);
const types = lists.map(({ name, help, words }) => `/** ${help} */\nexport const ${name}: readonly ${words};\n`);
writeFileSync("wasm/names.js", scripts.join(""));
writeFileSync("wasm/names.d.ts", types.join(""));

for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../../${licence}`, licence);
writeFileSync("README.md", readme());
rmSync("dist", { recursive: true, force: true });
