/** Bundles the playground and serves it, on this machine only. */

import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

/** A server that is running. */
export interface Server {
  readonly url: string;
  stop(): Promise<void>;
}

/** `folder` takes the files that are not bundled. With port 0, any free one is used. */
export async function servePlayground(folder: string, port: number): Promise<Server> {
  const path = (url: string): string => fileURLToPath(new URL(url, import.meta.url));
  cpSync(path("../node_modules/three/examples/jsm/libs/draco/gltf"), `${folder}/draco`, { recursive: true });
  cpSync(path(import.meta.resolve("surefoot/surefoot.wasm")), `${folder}/surefoot.wasm`);
  const bundler = await context({
    entryPoints: ["./index.html", "./style.css", "./main.ts"].map(path),
    loader: { ".html": "copy" },
    bundle: true,
    format: "esm",
    outdir: folder,
    write: false,
  });
  const served = await bundler.serve({ host: "127.0.0.1", port, servedir: folder });
  return { url: `http://127.0.0.1:${served.port}/`, stop: () => bundler.dispose() };
}
