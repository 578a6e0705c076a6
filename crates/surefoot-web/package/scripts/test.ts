/**
 * `cargo xtask test-web`: installs the packed package in an empty project, and runs the tests there.
 * Argument: the folder that holds the package. SUREFOOT_SAMPLES names other characters, as `test/files.ts` reads it.
 */

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { examples } from "./manual.js";

/** The tests that meet three.js most, and need no browser. */
const ADAPTER_TESTS = ["actions", "faults", "mixer", "posing", "retarget", "root-motion", "runtime"];

const project = join(process.argv[2], "project");

function run(command: string, ...words: string[]): void {
  const { status } = spawnSync(command, words, {
    cwd: project,
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

function install(...packages: string[]): void {
  run("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
}

function checkTypes(include: string[], options: object): void {
  const compilerOptions = { strict: true, noEmit: true, target: "esnext", types: ["node"], ...options };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include }));
  run("npx", "tsc");
}

function runTests(files: string[]): void {
  run("npx", "tsx", "--test", "--test-reporter=spec", ...files.map((file) => `test/${file}`));
}

rmSync(project, { recursive: true, force: true });
mkdirSync(project, { recursive: true });
writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
const tools = Object.entries(manifest.devDependencies).filter(([name]) => name !== "@biomejs/biome");
install(`../${manifest.name}-${manifest.version}.tgz`, ...tools.map((tool) => tool.join("@")));

for (const source of ["playground", "test"]) cpSync(source, join(project, source), { recursive: true });
mkdirSync(join(project, "test/recipes"));
for (const [file, code] of examples()) writeFileSync(join(project, "test", file), code);

// As users' projects would be checked, against the types that were packed. Those of three-vrm need a bundler's rules.
checkTypes(["test/manual-all.ts", "test/core.test.ts"], { module: "nodenext" });
checkTypes(["test/recipes"], { module: "preserve", jsx: "react-jsx", skipLibCheck: true });

runTests(readdirSync("test").filter((file) => file.endsWith(".test.ts")));

const oldest = manifest.peerDependencies.three.replace(">=", "three@");
console.log(`With ${oldest}, the oldest that the package claims:`);
install(oldest);
// Each figure is left once, by the run above.
for (const name of ["SUREFOOT_SAMPLES", "SUREFOOT_FIGURES"]) delete process.env[name];
runTests(ADAPTER_TESTS.map((name) => `${name}.test.ts`));
