/** Characters' files, in Node. */

import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { surefoot } from "./support.js";

/** What `cargo xtask test-web` was given, by its flags. Each use of a flag has a file, and may have a clip. */
export function given(flag: "character" | "lunge" | "vrm" | "steer"): { file: string; clip: string }[] {
  return JSON.parse(process.env.SUREFOOT_SAMPLES ?? "{}")[flag] ?? [];
}

/** A place for a file that no other test writes. */
export function scratch(name: string): string {
  return join(mkdtempSync("scratch-"), name);
}

/** The mannequin as the command writes it. */
export function mannequinFile(): string {
  const file = scratch("mannequin.glb");
  surefoot("convert", "mannequin", "-o", file);
  return file;
}

/** As much of a glTF document as the tests change. */
interface Document {
  nodes: { name: string; translation?: number[]; children?: number[] }[];
  animations?: unknown;
  extensionsUsed?: string[];
  extensions?: object;
}

export function editGlb(file: string, edit: (document: Document) => void): Buffer {
  const glb = readFileSync(file);
  const end = 20 + glb.readUInt32LE(12);
  const document = JSON.parse(glb.subarray(20, end).toString());
  edit(document);
  const text = Buffer.from(JSON.stringify(document));
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const edited = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(end)]);
  edited.writeUInt32LE(edited.length, 8);
  edited.writeUInt32LE(json.length, 12);
  return edited;
}

/** A humanoid's .glb as a VRM 1 file with no clips, and with a springy `quiff` that sticks out ahead of its head. */
export function asVrm1(file: string): Buffer {
  const rigFile = scratch("rig.json");
  surefoot("rig", file, "-o", rigFile);
  const parts: Record<string, string> = JSON.parse(readFileSync(rigFile, "utf8")).humanoid;
  return editGlb(file, (document) => {
    const { nodes } = document;
    const bones = Object.entries(parts).map(([part, name]) => [
      part,
      { node: nodes.findIndex((it) => it.name === name) },
    ]);
    const humanBones = Object.fromEntries(bones);
    const [head, quiff] = [nodes[humanBones.head.node], nodes.length];
    head.children = [...(head.children ?? []), quiff];
    nodes.push({ name: "quiff", translation: [0, 0.2, 0], children: [quiff + 1] });
    nodes.push({ name: "quiff_tip", translation: [0, 0, 0.2] });
    const joints = [quiff, quiff + 1].map((node) => ({ node, stiffness: 0.05, dragForce: 0.9, gravityPower: 0 }));
    const meta = { name: "sample", authors: ["Surefoot"], licenseUrl: "https://vrm.dev/licenses/1.0/" };
    document.animations = undefined;
    document.extensions = {
      VRMC_vrm: { specVersion: "1.0", meta, humanoid: { humanBones } },
      VRMC_springBone: { specVersion: "1.0", springs: [{ joints }] },
    };
    document.extensionsUsed = [...(document.extensionsUsed ?? []), ...Object.keys(document.extensions)];
  });
}

export function parse(bytes: Buffer): Promise<GLTF> {
  // Node has no pictures to decode textures into.
  const loader = new GLTFLoader()
    .register(() => ({ name: "no textures", loadTexture: async () => new THREE.Texture() }))
    .register((parser) => new VRMLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(bytes).buffer, "");
}

export async function loadModel(file: string): Promise<THREE.Object3D> {
  const { scene, animations } = await parse(readFileSync(file));
  return Object.assign(scene, { animations });
}
