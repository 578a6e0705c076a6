/** The built-in figure, as a three.js object. */

import {
  Bone,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
  Sphere,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { type MannequinSurface, mannequinData } from "../mannequin.js";
import { Tracks } from "./clips.js";

/**
 * A figure of boxes that is `height` tall, in any unit, standing on its origin and facing +Z. Its bones have their VRM
 * names, and its `animations` are `idle`, `walk`, `run`, `jump`, `lunge` and `mantle`.
 */
export function createMannequin(height = 1.75): Group {
  const { joints, skin, clips } = mannequinData(height);
  const mannequin = new Group();
  mannequin.name = "mannequin";
  const bones: Bone[] = [];
  for (const { name, parent, rest } of joints) {
    const bone = new Bone();
    bone.name = name;
    bone.position.copy(rest.position);
    (parent === null ? mannequin : bones[parent]).add(bone);
    bones.push(bone);
  }
  mannequin.updateMatrixWorld();
  const skeleton = new Skeleton(bones);
  for (const mesh of skin.map(toMesh)) {
    mesh.bind(skeleton, mannequin.matrixWorld);
    // The bounds of one colour at rest would have it culled in other poses.
    mesh.boundingSphere = new Sphere(new Vector3(0, height / 2, 0), 1.5 * height);
    mannequin.add(mesh);
  }
  const tracks = new Tracks(mannequin, new Map(bones.map((bone, joint) => [bone, joint])));
  mannequin.animations = clips.map((clip) => tracks.write(clip));
  return mannequin;
}

function toMesh({ name, color, positions, joints, weights, triangles }: MannequinSurface): SkinnedMesh {
  const geometry = new BufferGeometry()
    .setIndex([...triangles])
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("skinIndex", new Uint16BufferAttribute(joints, 4))
    .setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));
  geometry.computeVertexNormals();
  const material = new MeshStandardMaterial({ name, color: new Color(...color), roughness: 0.7, flatShading: true });
  const mesh = new SkinnedMesh(geometry, material);
  mesh.name = name;
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
