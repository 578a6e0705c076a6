/** The Pose mode. */

import { Easing, Group, Tween } from "@tweenjs/tween.js";
import { flatPose, type Handle, handShapes, type JsonFile, type Pose, Poser } from "surefoot/three/slim";
import * as THREE from "three";
import type { Figure } from "./figure.js";
import { Handles } from "./handles.js";
import { attempt, button, download, element, input, select } from "./page.js";
import POSES from "./poses.json" with { type: "json" };
import type { View } from "./view.js";

const PINS = ["leftHand", "rightHand", "leftFoot", "rightFoot"] as const;
const SIDES = ["left", "right"] as const;

/** A pose as it is kept. It belongs to no figure, so opening another loses nothing. */
interface Version {
  readonly pose: Pose;
  /** Whether it is put on the ground, whatever the figure's proportions. A user's own pose is never moved. */
  readonly isPreset: boolean;
}

export class Posing {
  readonly handles: Handles;
  readonly #view: View;
  readonly #tweens = new Group();
  readonly #history: Version[] = [];
  #version: Version = { pose: POSES.Stance, isPreset: true };
  #beforeDrag = this.#version;
  #figure!: Figure;
  #poser!: Poser;

  constructor(view: View) {
    this.#view = view;
    this.handles = new Handles(view, {
      start: () => (this.#beforeDrag = this.#version),
      move: (handle, offset) => attempt(() => this.#drag(handle, offset)),
    });
    for (const [name, pose] of Object.entries(POSES))
      this.#addButton(name, () => this.#become({ pose, isPreset: true }));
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
    button("drop").onclick = () => this.#edit(() => this.#poser.dropToGround());
    button("undo").onclick = () => this.#undo();
    button("save").onclick = () => download("pose.json", `${JSON.stringify(this.#poser.getPose(), null, 2)}\n`);
  }

  /** Throws unless this is a pose file, and the figure is a humanoid. */
  static read(figure: Figure, file: JsonFile): Pose {
    const poser = new Poser(figure.character.rig);
    try {
      return poser.setPose(file).getPose();
    } finally {
      poser.dispose();
    }
  }

  /** Throws unless the figure is a humanoid. */
  enter(figure: Figure): void {
    const { character, mixer, model, helper, forward } = figure;
    const poser = new Poser(character.rig);
    this.#poser?.dispose();
    this.#poser = poser;
    this.#figure = figure;
    character.clearTarget("gaze").set("feet.weight", 0).set("hands.weight", 0).finishFades().teleport();
    character.drawsLines = character.airborne = false;
    character.velocity = null;
    mixer.stopAllAction();
    helper.visible = true;
    model.position.setScalar(0);
    model.rotation.set(0, Math.PI + forward, 0);
    this.#view.cutTo(new THREE.Vector3(0, 0.85, 0), new THREE.Vector3(-2.6, 0.7, -3.1));
    this.#take(this.#version);
    this.#show(0);
  }

  load(pose: Pose): void {
    this.#become({ pose, isPreset: false });
  }

  update(dt: number): string {
    this.#tweens.update();
    this.handles.visible = this.#tweens.allStopped();
    this.#figure.helper.showsBoxes = input("boxes").checked;
    this.#figure.update(dt);
    return "A saved pose fits any humanoid";
  }

  #addButton(name: string, onclick: () => void): void {
    element("poses").append(Object.assign(document.createElement("button"), { textContent: name, onclick }));
  }

  #take({ pose, isPreset }: Version): Poser {
    this.#poser.setPose(pose);
    if (isPreset) this.#poser.dropToGround();
    return this.#poser;
  }

  #become(version: Version): void {
    const [before, after] = [this.#version, version].map((each) => JSON.stringify(this.#take(each).getPose()));
    if (before !== after) this.#history.push(this.#version);
    this.#version = version;
    this.#show(300);
  }

  #edit(change: () => unknown): Promise<void> {
    return attempt(() => {
      change();
      this.#become({ pose: this.#poser.getPose(), isPreset: false });
    });
  }

  #undo(): void {
    this.#version = this.#history.pop() ?? this.#version;
    this.#take(this.#version);
    this.#show(200);
  }

  /** Each move starts again from where the drag began, so that dragging back gives the same pose. */
  #drag(handle: Handle, offset: THREE.Vector3): void {
    const poser = this.#take(this.#beforeDrag);
    const start = poser.locate(handle);
    if (start && handle.endsWith("Hand")) poser.reach({ [handle]: { position: offset.add(start.position) } });
    else poser.moveBy(handle, offset);
    if (this.#version === this.#beforeDrag) this.#history.push(this.#version);
    this.#version = { pose: poser.getPose(), isPreset: false };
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
