/** What is in the package, and what a game's bundle takes of it. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { init } from "surefoot/slim";

test("a game that imports a slim entry point bundles no copy of the module", (context) => {
  for (const entry of ["surefoot/slim", "surefoot/three/slim"]) {
    const stdin = { contents: `export * from "${entry}";`, resolveDir: "." };
    const [script] = buildSync({
      stdin,
      bundle: true,
      minify: true,
      format: "esm",
      external: ["three"],
      write: false,
    }).outputFiles;
    const bytes = gzipSync(script.contents).length;
    context.diagnostic(`${entry}: ${bytes} bytes with gzip`);
    assert.ok(bytes < 30_000);
  }
});

test("a slim entry point asks where the module is", async () => {
  await assert.rejects((init as () => Promise<void>)(), /give `init` the URL/);
});

test("every link in the README leads to one of its own headings", () => {
  const readme = readFileSync("node_modules/surefoot/README.md", "utf8").replace(/^```.*?^```/gms, "");
  const anchor = (heading: string) =>
    `#${heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")}`;
  const anchors = [...readme.matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchor(heading));
  const links = [...readme.matchAll(/\]\((.*?)\)/g)].map(([, link]) => link);
  assert.ok(links.includes("#ground") && links.includes("#recipes-for-the-web"));
  assert.deepEqual(
    links.filter((link) => !anchors.includes(link)),
    [],
  );
});
