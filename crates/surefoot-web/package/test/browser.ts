/** Starting Chromium, and the characters that it is given. */

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { surefoot } from "./support.js";

/** In milliseconds. It only ends a hang, so it allows for a very busy machine. */
export const PATIENCE = 600_000;

/** Drawing without a GPU is slow, so with this script a page gets a frame only from `nextFrame(milliseconds)`. */
export const CLOCK = `{
  let time = 0;
  performance.now = () => time;
  window.requestAnimationFrame = (frame) => { window.nextFrame = (dt) => frame((time += dt)); };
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
export async function open(browser: Browser, url: string, faults: string[], script = ""): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 680 } });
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
export function writeMannequin(file: string): void {
  surefoot("convert", "mannequin", "-o", file);
  const glb = readFileSync(file);
  const end = 20 + glb.readUInt32LE(12);
  const document = JSON.parse(glb.subarray(20, end).toString());
  for (const node of document.nodes) {
    const [, side, part] = node.name.match(/^(left|right)?(.*)/);
    node.name = part.startsWith("Little") ? `rig:${part}` : `rig:DEF ${part}${side ? `.${side[0].toUpperCase()}` : ""}`;
  }
  const text = JSON.stringify(document);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const renamed = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(end)]);
  renamed.writeUInt32LE(renamed.length, 8);
  renamed.writeUInt32LE(json.length, 12);
  writeFileSync(file, renamed);
}

/** The mannequin and each character that the chore was given, in the project's folder, with the command's rig files. */
export function writeCast(): { file: string; rigFile: string; clip: string }[] {
  writeMannequin("mannequin.glb");
  const cast = [{ file: "mannequin.glb", clip: "walk" }];
  const given: string[] = JSON.parse(process.env.SUREFOOT_CAST ?? "[]");
  for (let at = 0; at < given.length; at += 2) {
    cast.push({ file: `${cast.length}-${basename(given[at])}`, clip: given[at + 1] });
    copyFileSync(given[at], cast[cast.length - 1].file);
  }
  for (const { file } of cast) surefoot("rig", file, "-o", `${file}.json`);
  return cast.map((member) => ({ ...member, rigFile: `${member.file}.json` }));
}
