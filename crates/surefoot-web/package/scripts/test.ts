/**
 * `cargo xtask test-web`: installs the packed package in an empty project, and runs the tests there.
 * Arguments: the folder that holds the package, and then a file and the name of its walk for each further character.
 */

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const [folder, ...cast] = process.argv.slice(2);
const project = join(folder, "project");

function run(command: string, ...words: string[]): void {
  const env = { ...process.env, SUREFOOT_CAST: JSON.stringify(cast) };
  const { status } = spawnSync(command, words, {
    cwd: project,
    env,
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

rmSync(project, { recursive: true, force: true });
mkdirSync(project, { recursive: true });
writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
const tools = Object.entries(manifest.devDependencies).filter(([name]) => name !== "@biomejs/biome");
const packages = [`../${manifest.name}-${manifest.version}.tgz`, ...tools.map((tool) => tool.join("@"))];
run("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefer-offline", ...packages);

for (const source of ["playground", "test"]) cpSync(source, join(project, source), { recursive: true });
// The manual's first example is a program, and each of the others carries on from those before it.
const examples = [...readFileSync("../../../docs/web.md", "utf8").matchAll(/^```ts\r?\n(.*?)^```/gms)].map(
  (match) => match[1],
);
writeFileSync(join(project, "test/manual-first.ts"), examples[0]);
writeFileSync(join(project, "test/manual-all.ts"), examples.join("\n"));

// As a user's project would be checked, against the types that were packed.
const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "esnext", types: ["node"] };
writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["playground", "test"] }));
run("npx", "tsc");

const tests = readdirSync("test").filter((file) => file.endsWith(".test.ts"));
run("npx", "tsx", "--test", "--test-reporter=spec", ...tests.map((file) => `test/${file}`));
