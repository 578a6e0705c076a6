/** The character on show: the mannequin, or one from a file. */

import { type VRM, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import {
  Character,
  CharacterHelper,
  createMannequin,
  type JsonFile,
  Poser,
  Rig,
  retargetClips,
} from "surefoot/three/slim";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** In metres. A model is scaled to have no longer legs than these, and to be no taller or longer. */
const [LEG, HEIGHT] = [0.86, 1.9];
/** What the name of each kind of clip holds, the likeliest first. The mannequin lends those that a humanoid lacks. */
const CLIPS = {
  idle: [/idle/i],
  walk: [/walk/i],
  run: [/run/i, /jog/i],
  air: [/jump.?(loop|idle)|air.?jump/i, /jump/i],
};
type ClipKind = keyof typeof CLIPS;
/** The bytes of a .glb file's header. The last four give the file's length. */
const HEADER = 12;

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath("draco/"))
  .register((parser) => new VRMLoaderPlugin(parser));

/** A model, with the file that it came from. */
interface Loaded {
  readonly model: THREE.Object3D;
  readonly vrm?: VRM | undefined;
  readonly source?: File;
}

async function load(file: File): Promise<Loaded> {
  const bytes = await file.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error("it is not a .glb or .vrm file\n  `surefoot convert` makes one from glTF, FBX or BVH");
  }
  if (bytes.byteLength < HEADER || bytes.byteLength < new DataView(bytes).getUint32(HEADER - 4, true)) {
    throw new Error(`it is cut short, after ${bytes.byteLength} bytes\n  download or export it again`);
  }
  const { scene, animations, userData } = await loader.parseAsync(bytes, "");
  if (!scene) throw new Error("it has no scene");
  scene.traverse((node) => Object.assign(node, { castShadow: true, receiveShadow: true, frustumCulled: false }));
  const model = Object.assign(scene, { name: file.name, animations });
  // A copy, which can be read again after the file has changed or gone.
  return { model, vrm: userData.vrm ?? undefined, source: new File([bytes], file.name) };
}

/** The clip of this kind that has the shortest name. */
function find(clips: readonly THREE.AnimationClip[], kind: ClipKind): THREE.AnimationClip | undefined {
  const named = (pattern: RegExp) => clips.filter((clip) => pattern.test(clip.name));
  return CLIPS[kind].flatMap((pattern) => named(pattern).sort((a, b) => a.name.length - b.name.length))[0];
}

/** Whether it is a humanoid with every part that poses and borrowed clips need. */
export function canPose(rig: Rig): boolean {
  try {
    new Poser(rig).dispose();
    return true;
  } catch {
    return false;
  }
}

/** The mannequin's clips of the kinds that a model lacks, if it is a humanoid. */
function borrowClips({ model, vrm }: Loaded, file?: JsonFile): THREE.AnimationClip[] {
  const lacking = (Object.keys(CLIPS) as ClipKind[]).filter((kind) => !find(model.animations, kind));
  if (lacking.length === 0) return [];
  const rig = new Rig(vrm ?? model, { file, animations: [] });
  const isHumanoid = canPose(rig);
  rig.dispose();
  if (!isHumanoid) return [];
  const lender = createMannequin();
  const clips = lacking.flatMap((kind) => find(lender.animations, kind) ?? []);
  const borrowed = retargetClips(vrm ?? model, lender, clips, { model: { file } });
  return borrowed.map((clip) => Object.assign(clip, { name: `${clip.name} (the mannequin's)` }));
}

export class Figure {
  readonly model: THREE.Object3D;
  readonly vrm: VRM | undefined;
  /** The file that it came from, unless it is the mannequin. */
  readonly source: File | undefined;
  /** How many of the model's clips are its own. Any after those are borrowed. */
  readonly ownClips: number;
  readonly mixer: THREE.AnimationMixer;
  readonly character: Character;
  readonly helper: CharacterHelper;
  /** The turn about Y at which the model faces +Z. */
  readonly forward: number;

  /** With no file, it is the mannequin. */
  static async open(file?: File, rigFile?: JsonFile): Promise<Figure> {
    return new Figure(file ? await load(file) : { model: createMannequin() }, rigFile);
  }

  private constructor(loaded: Loaded, rigFile?: JsonFile) {
    const { model, vrm, source } = loaded;
    [this.model, this.vrm, this.source] = [model, vrm, source];
    this.ownClips = model.animations.length;
    model.animations.push(...borrowClips(loaded, rigFile));
    this.mixer = new THREE.AnimationMixer(model);
    this.character = new Character(vrm ?? model, { mixer: this.mixer, file: rigFile });
    this.helper = new CharacterHelper(this.character);
    const { facing, legLength } = this.character.rig;
    this.forward = -Math.atan2(facing.x, facing.z);
    model.updateMatrixWorld();
    const size = new THREE.Box3().setFromObject(model, true).getSize(new THREE.Vector3());
    model.scale.setScalar(Math.min(LEG / legLength, HEIGHT / Math.max(size.y, size.z)));
  }

  /** In metres a second. */
  speedOf(clip: number): number {
    const { x, z } = this.character.rig.clips[clip]?.velocity ?? { x: 0, z: 0 };
    return Math.hypot(x, z) * this.model.scale.x;
  }

  /** Its place among the model's clips, or -1. */
  findClip(kind: ClipKind): number {
    const clip = find(this.model.animations, kind);
    return clip ? this.model.animations.indexOf(clip) : -1;
  }

  update(dt: number): void {
    this.mixer.update(dt);
    this.character.update(dt);
    this.vrm?.update(dt);
  }

  dispose(): void {
    this.helper.removeFromParent().dispose();
    this.character.dispose();
    this.character.rig.dispose();
    VRMUtils.deepDispose(this.model.removeFromParent());
  }
}
