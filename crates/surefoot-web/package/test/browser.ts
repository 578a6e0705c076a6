/** Starting Chromium, and the characters that it is given. */

import assert from "node:assert/strict";
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { editGlb, given } from "./files.js";
import { surefoot } from "./support.js";

/** In milliseconds. It only ends a hang, so it allows for a very busy machine. */
const PATIENCE = 600_000;

/** Drawing without a GPU is slow, so with this script a page gets a frame only from `nextFrame(milliseconds)`. */
export const CLOCK = `{
  let time = 0;
  performance.now = () => time;
  window.requestAnimationFrame = (frame) => { window.nextFrame = (dt) => frame((time += dt)); };
}`;

/** With this one, a frame is drawn only while `window.isDrawing`, which saves minutes without a GPU. */
export const SKIP_DRAWING = `for (const name of ["clear", "drawArrays", "drawElements"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...given) { if (window.isDrawing) draw.apply(this, given); };
}`;

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(executablePath, "Chromium was not found\n  install it, or set CHROMIUM to its path");
  const quiet = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  // Code is then optimised after so many calls, however busy the other threads are.
  const steady = "--js-flags=--no-concurrent-recompilation";
  return chromium.launch({ executablePath, args: ["--disable-gpu", steady, ...quiet], timeout: PATIENCE });
}

/**
 * Opens a page, after running `script` in it. Its errors are gathered in `faults`, and so is any request for another
 * server, which is not made.
 */
export async function open(
  browser: Browser,
  url: string,
  faults: string[],
  script = "",
  device: BrowserContextOptions = {},
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 680 }, ...device });
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const isForeign = ({ origin }: URL) => origin !== new URL(url).origin;
  await page.route(isForeign, (route) => faults.push(`asked for ${route.request().url()}`) && route.abort());
  await page.addInitScript(script);
  await page.goto(url);
  return page;
}

/**
 * Has the command write the mannequin, under names that GLTFLoader changes: with a namespace, a full stop and a space,
 * and with both little fingers called the same.
 */
function writeMannequin(file: string): void {
  surefoot("convert", "mannequin", "-o", file);
  const renamed = editGlb(file, (document) => {
    for (const node of document.nodes) {
      const [, side, part] = node.name.match(/^(left|right)?(.*)/) ?? assert.fail();
      node.name = part.startsWith("Little")
        ? `rig:${part}`
        : `rig:DEF ${part}${side ? `.${side[0].toUpperCase()}` : ""}`;
    }
  });
  writeFileSync(file, renamed);
}

/** The mannequin and each character that the chore was given, in the project's folder, with the command's rig files. */
export function writeCast(): { file: string; rigFile: string; clip: string }[] {
  writeMannequin("mannequin.glb");
  const cast = [{ file: "mannequin.glb", clip: "walk" }];
  for (const { file, clip } of given("character")) {
    cast.push({ file: `${cast.length}-${basename(file)}`, clip });
    copyFileSync(file, cast[cast.length - 1].file);
  }
  for (const { file } of cast) surefoot("rig", file, "-o", `${file}.json`);
  return cast.map((member) => ({ ...member, rigFile: `${member.file}.json` }));
}
