/** Someone who uses the playground in Chromium. Its frames pass only when asked, and are not drawn unless pictured. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { buildSync } from "esbuild";
import type { BrowserContextOptions, JSHandle, Page } from "playwright-core";
import type { Playground } from "../playground/playground.js";
import { servePlayground } from "../playground/serve.js";
import { CLOCK, launch, open, SKIP_DRAWING } from "./browser.js";
import { scratch } from "./files.js";
import type * as TakeModule from "./take.js";

export interface PoseFile {
  offset: number[];
  pins: string[];
  parts: Record<string, number[]>;
}

const folder = scratch("served");
const [browser, server, faults] = [await launch(), await servePlayground(folder, 0), [] as string[]];
buildSync({ entryPoints: ["test/take.ts"], bundle: true, format: "esm", outdir: folder });
after(() => Promise.all([browser.close(), server.stop()]));
afterEach(() => assert.deepEqual(faults.splice(0), []));

export class Visitor {
  private constructor(
    readonly page: Page,
    readonly playground: JSHandle<Playground>,
    readonly takes: JSHandle<typeof TakeModule>,
  ) {}

  static async arrive(device?: BrowserContextOptions): Promise<Visitor> {
    const page = await open(browser, server.url, faults, CLOCK + SKIP_DRAWING, device);
    const playground = await page.evaluateHandle<Playground>("import('/main.js').then((main) => main.playground)");
    return new Visitor(page, playground, await page.evaluateHandle("import('/take.js')"));
  }

  /** Lets so many seconds pass, and calls the page's `afterFrame`, if it has one, after each frame. */
  async wait(seconds: number): Promise<void> {
    await this.page.evaluate(`for (let left = ${Math.round(60 * seconds)}; left > 0; left--) {
      nextFrame(1000 / 60);
      window.afterFrame?.();
    }`);
  }

  async hold(keys: string[], seconds: number): Promise<void> {
    for (const key of keys) await this.page.keyboard.down(key);
    await this.wait(seconds);
    for (const key of keys) await this.page.keyboard.up(key);
  }

  /** With the mouse, so that the focus goes where it would. */
  async click(selector: string): Promise<void> {
    await this.page.mouse.click(...(await this.centreOf(selector)));
  }

  centreOf(selector: string): Promise<[number, number]> {
    return this.page.locator(selector).evaluate((element): [number, number] => {
      element.scrollIntoView({ block: "nearest" });
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left + width / 2, top + height / 2];
    });
  }

  /** Opens a file, and gives the message that is then shown. */
  async choose(name: string, contents: string | Buffer): Promise<string> {
    await this.page.evaluate(() => {
      const message = document.getElementById("message") as HTMLElement;
      message.dataset.isTold = "false";
      // Opening a file always ends by showing the message or hiding it.
      message.hidden = false;
      const watched = { attributeFilter: ["hidden"], childList: true, subtree: true };
      new MutationObserver((_, observer) => {
        message.dataset.isTold = "true";
        observer.disconnect();
      }).observe(message, watched);
    });
    await this.page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(contents) });
    await this.page.locator("#message[data-is-told=true]").waitFor({ state: "attached" });
    return (await this.page.textContent("#message-text")) ?? "";
  }

  async status(): Promise<string> {
    await this.wait(0.1);
    return (await this.page.textContent("#status")) ?? "";
  }

  async save(): Promise<PoseFile> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("#save")]);
    return JSON.parse(readFileSync(await download.path(), "utf8"));
  }

  position(): Promise<number[]> {
    return this.playground.evaluate(({ figure }) => figure.model.position.toArray());
  }

  /** Where a part of the character is on the screen. */
  async pixelOf(part: "hips" | "head" | "leftToes" | "rightToes"): Promise<[number, number]> {
    await this.wait(0.5);
    return this.playground.evaluate(({ figure, view }, part): [number, number] => {
      const bone = figure.character.getBone(part) ?? figure.model;
      const { x, y } = bone.getWorldPosition(bone.position.clone()).project(view.camera);
      return [(innerWidth * (1 + x)) / 2, (innerHeight * (1 - y)) / 2];
    }, part);
  }

  /** Stands the character somewhere, with the camera behind it, so that W leads along +Z and A along +X. */
  async standAt(x: number, z: number): Promise<void> {
    await this.page.keyboard.press("w");
    await this.playground.evaluate(
      ({ walking: { motor }, view, level, figure }, [x, z]) => {
        const place = motor.position.clone().set(x, 0, z);
        motor.place(place.setY(level.heightAt(place)));
        figure.character.teleport();
        view.cutTo(place.clone().setY(place.y + 0.9), place.set(0, 1.3, -5));
      },
      [x, z],
    );
    await this.wait(0.5);
  }
}
