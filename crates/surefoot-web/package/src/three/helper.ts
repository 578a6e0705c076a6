/** Debug lines. */

import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments, Vector3 } from "three";
import type { Box } from "../box.js";
import type { Character } from "../character.js";
import type { Line } from "../report.js";
import type { Vec3Like } from "../types.js";

/** Any more are not drawn. */
const MOST_LINES = 2048;

const COLORS: Record<Line["kind"] | "hurtBox" | "activeBox", Color> = {
  ray: new Color(0x8a93a3),
  hit: new Color(0xe5484d),
  sole: new Color(0xffffff),
  foothold: new Color(0x12b76a),
  swing: new Color(0x2e90fa),
  ground: new Color(0xf79009),
  target: new Color(0xd444f1),
  sight: new Color(0xd444f1),
  hurtBox: new Color(0x12b76a),
  activeBox: new Color(0xe5484d),
};

const point = new Vector3();

/** Shows what a character's feet, hands and gaze saw and planned. Add it to the scene itself; it keeps up to date. */
export class CharacterHelper extends LineSegments<BufferGeometry, LineBasicMaterial> {
  override readonly type = "CharacterHelper";
  readonly character: Character;
  /** Whether a humanoid's hurt boxes and active boxes are shown too. Default false. */
  showsBoxes = false;
  readonly #positions = new BufferAttribute(new Float32Array(6 * MOST_LINES), 3);
  readonly #colors = this.#positions.clone();
  #count = 0;

  /** Turns on the character's `drawsLines`. */
  constructor(character: Character) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, depthTest: false, toneMapped: false }));
    this.geometry.setAttribute("position", this.#positions).setAttribute("color", this.#colors).setDrawRange(0, 0);
    this.frustumCulled = this.matrixAutoUpdate = false;
    this.renderOrder = 1;
    // So that it is drawn after transparent scenery too.
    this.material.transparent = true;
    this.character = character;
    character.drawsLines = true;
  }

  override updateMatrixWorld(force?: boolean): void {
    this.#count = 0;
    if (!this.character.owned.isDisposed) this.#draw();
    this.geometry.setDrawRange(0, this.#count);
    this.#positions.needsUpdate = this.#colors.needsUpdate = true;
    super.updateMatrixWorld(force);
  }

  /** Turns the character's lines off, and frees the geometry and the material. */
  override dispose(): void {
    this.character.drawsLines = false;
    this.geometry.dispose();
    this.material.dispose();
  }

  #draw(): void {
    const { lines } = this.character.report;
    for (let index = 0; index < lines.length; index++) {
      this.#addPoint(lines[index].from, COLORS[lines[index].kind]);
      this.#addPoint(lines[index].to, COLORS[lines[index].kind]);
    }
    if (this.showsBoxes) {
      this.#addBoxes(this.character.hurtBoxes(), COLORS.hurtBox);
      this.#addBoxes(this.character.activeBoxes(), COLORS.activeBox);
    }
  }

  /** Bits 0, 1 and 2 of a corner say whether it is on the positive side along X, Y and Z. */
  #addBoxes(boxes: readonly Box[], color: Color): void {
    for (let index = 0; index < boxes.length; index++) {
      for (let corner = 0; corner < 8; corner++) {
        for (let axis = 1; axis < 8; axis <<= 1) {
          if (corner & axis) continue;
          this.#addCorner(boxes[index], corner, color);
          this.#addCorner(boxes[index], corner | axis, color);
        }
      }
    }
  }

  #addCorner(box: Box, corner: number, color: Color): void {
    point.set(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    this.#addPoint(point.multiply(box.halfSize).applyQuaternion(box.quaternion).add(box.center), color);
  }

  #addPoint(place: Vec3Like, color: Color): void {
    if (this.#count === this.#positions.count) return;
    point.copy(place).toArray(this.#positions.array, 3 * this.#count);
    color.toArray(this.#colors.array, 3 * this.#count++);
  }
}
