/** The Pose mode. */

import { Easing, Group, Tween } from "@tweenjs/tween.js";
import { flatPose, type Handle, handShapes, type JsonFile, type Pose, Poser } from "surefoot/three";
import * as THREE from "three";
import type { Figure } from "./figure.js";
import { Handles } from "./handles.js";
import { attempt, button, download, element, input, select } from "./page.js";
import POSES from "./poses.json" with { type: "json" };
import type { View } from "./view.js";

const PINS = ["leftHand", "rightHand", "leftFoot", "rightFoot"] as const;
const SIDES = ["left", "right"] as const;

export class Posing {
  readonly handles: Handles;
  readonly #view: View;
  readonly #tweens = new Group();
  #history: Pose[] = [];
  #figure!: Figure;
  #poser!: Poser;

  constructor(view: View) {
    this.#view = view;
    this.handles = new Handles(view, {
      start: () => this.#history.push(this.#poser.getPose()),
      move: (handle, offset) => attempt(() => this.#drag(handle, offset)),
    });
    for (const [name, pose] of Object.entries(POSES)) this.#addButton(name, () => this.load(pose));
    this.#addButton("Nod", () => this.#nod());
    for (const pin of PINS) {
      input(pin).onchange = () => this.#edit(() => (this.#poser.pins = PINS.filter((each) => input(each).checked)));
    }
    for (const side of SIDES) {
      const list = select(`${side}-shape`);
      const prompt = Object.assign(new Option(`${side} hand`, ""), { disabled: true });
      list.append(prompt, ...handShapes().map((shape) => new Option(shape)));
      list.onchange = () => this.#edit(() => this.#poser.setHand(side, list.value));
    }
    button("mirror").onclick = () => this.#edit(() => this.#poser.mirror());
    button("undo").onclick = () => this.#undo();
    button("save").onclick = () => download("pose.json", `${JSON.stringify(this.#poser.getPose(), null, 2)}\n`);
  }

  /** Throws unless the figure is a humanoid. */
  enter(figure: Figure): void {
    const { character, mixer, model, helper, forward } = figure;
    if (figure !== this.#figure) {
      this.#poser = new Poser(character.rig).setPose(POSES.Stance);
      this.#poser.dropToGround();
      this.#history = [];
    }
    this.#figure = figure;
    character.restore().clearTarget("gaze").set("feet.weight", 0).set("hands.weight", 0).finishFades().teleport();
    character.drawsLines = false;
    mixer.stopAllAction();
    helper.visible = true;
    model.position.setScalar(0);
    model.rotation.set(0, Math.PI + forward, 0);
    this.#view.cutTo(new THREE.Vector3(0, 0.85, 0), new THREE.Vector3(-2.6, 0.7, -3.1));
    this.#show(0);
  }

  /** Eases into a pose file, on the ground whatever the character's proportions. */
  load(pose: JsonFile): void {
    const before = this.#poser.getPose();
    this.#poser.setPose(pose);
    this.#poser.dropToGround();
    this.#history.push(before);
    this.#show(350);
  }

  update(dt: number): string {
    this.#tweens.update();
    this.handles.visible = this.#tweens.allStopped();
    this.#figure.helper.showsBoxes = input("boxes").checked;
    this.#figure.character.update(dt);
    return "A saved pose fits any humanoid";
  }

  #addButton(name: string, onclick: () => void): void {
    element("poses").append(Object.assign(document.createElement("button"), { textContent: name, onclick }));
  }

  #edit(change: () => unknown): Promise<void> {
    return attempt(() => {
      this.#history.push(this.#poser.getPose());
      change();
      this.#show(200);
    });
  }

  #undo(): void {
    const pose = this.#history.pop();
    if (pose) this.#poser.setPose(pose);
    this.#show(200);
  }

  /** Each move starts again from where the drag began, so that dragging back gives the same pose. */
  #drag(handle: Handle, offset: THREE.Vector3): void {
    const poser = this.#poser.setPose(this.#history.at(-1) ?? {});
    const start = poser.locate(handle);
    if (start && handle.endsWith("Hand")) poser.reach({ [handle]: { position: offset.add(start.position) } });
    else poser.moveBy(handle, offset);
    this.#show(0);
  }

  #nod(): void {
    this.#show(0);
    const { character } = this.#figure;
    const nod = new Tween(character).to({ Hx: character.Hx + 0.5 }, 220).easing(Easing.Sinusoidal.InOut);
    this.#tweens.add(nod.yoyo(true).repeat(3).start());
  }

  /** Brings the character, the dots and the panel into line with the poser. */
  #show(milliseconds: number): void {
    const { character, model } = this.#figure;
    const pose = this.#poser.getPose();
    this.#tweens.removeAll();
    if (milliseconds === 0) character.setPose(pose);
    else this.#tweens.add(new Tween(character).to(flatPose(pose), milliseconds).easing(Easing.Cubic.Out).start());

    this.handles.show(this.#poser, model);
    for (const pin of PINS) input(pin).checked = this.#poser.pins.includes(pin);
    const shapes = (pose.hands ?? {}) as Record<string, string | undefined>;
    for (const side of SIDES) select(`${side}-shape`).value = shapes[side] ?? "";
    button("undo").disabled = this.#history.length === 0;
  }
}
