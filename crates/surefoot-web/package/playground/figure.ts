/** The character on show: the mannequin, or one from a file. */

import { Character, CharacterHelper, createMannequin, type JsonFile } from "surefoot/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** In metres. A model is scaled to have no longer legs than these, and to be no taller or longer. */
const [LEG, HEIGHT] = [0.86, 1.9];

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath("draco/"));

export async function loadModel(file: File): Promise<THREE.Object3D> {
  const bytes = await file.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error(`${file.name} is not a .glb file.\n\`surefoot convert\` makes one from glTF, FBX or BVH.`);
  }
  const { scene, animations } = await loader.parseAsync(bytes, "");
  scene.traverse((node) => Object.assign(node, { castShadow: true, receiveShadow: true, frustumCulled: false }));
  return Object.assign(scene, { name: file.name, animations });
}

export class Figure {
  readonly model: THREE.Object3D;
  readonly mixer: THREE.AnimationMixer;
  readonly character: Character;
  readonly helper: CharacterHelper;
  /** The turn about Y at which the model faces +Z. */
  readonly forward: number;

  constructor(model: THREE.Object3D = createMannequin(), rigFile?: JsonFile) {
    this.model = model;
    this.mixer = new THREE.AnimationMixer(model);
    this.character = new Character(model, { mixer: this.mixer, file: rigFile });
    this.helper = new CharacterHelper(this.character);
    const { facing, legLength } = this.character.rig;
    this.forward = -Math.atan2(facing.x, facing.z);
    model.scale.setScalar(1);
    model.updateMatrixWorld();
    const size = new THREE.Box3().setFromObject(model, true).getSize(new THREE.Vector3());
    model.scale.setScalar(Math.min(LEG / legLength, HEIGHT / Math.max(size.y, size.z)));
  }

  /** In metres a second. */
  speedOf(clip: number): number {
    const { x, z } = this.character.rig.clips[clip]?.velocity ?? { x: 0, z: 0 };
    return Math.hypot(x, z) * this.model.scale.x;
  }

  /** The clip with the shortest name that holds `word`, or -1. */
  findClip(word: string): number {
    const { animations } = this.model;
    const named = animations.filter((clip) => clip.name.toLowerCase().includes(word));
    return animations.indexOf(named.sort((a, b) => a.name.length - b.name.length)[0]);
  }

  /** Leaves the model as it was loaded, so that it can be rigged again. */
  unrig(): void {
    this.helper.removeFromParent().dispose();
    this.model.removeFromParent();
    this.character.dispose();
    this.character.rig.dispose();
    this.mixer.stopAllAction();
  }
}
