/** The Walk mode. */

import * as THREE from "three";
import type { Figure } from "./figure.js";
import type { Level } from "./level.js";
import { Motor } from "./motor.js";
import { input, select } from "./page.js";
import { Props } from "./props.js";
import type { View } from "./view.js";

/** Each key's way on the screen: right, and towards the camera. */
const KEYS: Record<string, readonly [number, number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};
const BEHAVIOURS = ["feet", "hands", "gaze"];
/** In metres: a corner this near has been reached. */
const NEAR = 0.55;

export class Walking {
  readonly #view: View;
  readonly #level: Level;
  readonly #motor: Motor;
  readonly #props = new Props();
  readonly #pressed = new Set<string>();
  readonly #wish = new THREE.Vector3();
  readonly #focus = new THREE.Vector3();
  #figure!: Figure;
  #idle: THREE.AnimationAction | undefined;
  #walk: THREE.AnimationAction | undefined;
  #corner = 0;
  #time = 0;
  /** The walk's share of the blend. */
  #effort = 0;
  #isBlocked = false;

  constructor(view: View, level: Level) {
    this.#view = view;
    this.#level = level;
    level.props.add(this.#props);
    this.#motor = new Motor(level.ground);
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.#pressed.delete(event.code));
    addEventListener("blur", () => this.#pressed.clear());
    select("clip").onchange = () => {
      this.#play();
      select("clip").blur();
    };
  }

  enter(figure: Figure): void {
    if (figure !== this.#figure) this.#listClips(figure);
    this.#figure = figure;
    this.#play();
    this.#motor.position.copy(this.#level.path[0]);
    this.#motor.heading = 0;
    this.#corner = 1;
    figure.character.ground = this.#level.ground;
    figure.character.paced = true;
    figure.character.velocity = this.#motor.velocity;
    figure.character.follow("gaze", this.#level.ball).follow("aim", this.#level.ball).release().teleport();
    this.#props.enter(figure);
    figure.helper.showsBoxes = false;
    this.#view.cutTo(this.#focus.copy(this.#motor.position).setY(0.9), new THREE.Vector3(-4.6, 1.3, -1.9));
  }

  /** Empties the character's hands, for another mode. */
  leave(): void {
    this.#props.leave();
  }

  /** Gives a line that says what the feet are doing. */
  update(elapsed: number): string {
    const dt = input("slow").checked ? elapsed / 4 : elapsed;
    const { character, mixer, model, helper } = this.#figure;
    this.#time += dt;
    this.#level.update(this.#time);
    this.#level.ground.update();
    this.#move(dt);

    const isOn = input("ik").checked;
    for (const name of BEHAVIOURS) {
      input(name).disabled = !isOn;
      character.set(`${name}.weight`, Number(isOn && input(name).checked));
    }
    character.drawsLines = helper.visible = input("lines").checked;
    character.airborne = this.#motor.isAirborne;
    character.set("aim.weight", Number(isOn));
    const deed = this.#props.update(dt);
    mixer.update(dt);
    const { rays, followsClip } = character.update(dt).report;

    this.#view.follow(this.#focus.copy(model.position).setY(model.position.y + 0.9), elapsed);
    if (!isOn) return "IK off: the clip as it is";
    return `${followsClip ? "Steps from the clip" : "Steps learnt live"} · ${rays} ${rays === 1 ? "ray" : "rays"}${deed && ` · ${deed}`}`;
  }

  #move(dt: number): void {
    const { character, model, forward } = this.#figure;
    const wish = input("tour").checked ? this.#towardsCorner() : this.#fromKeys();
    const isGoing = wish.lengthSq() > 0 && !this.#isBlocked;
    // With no idle clip to blend to, the walk slows to a stop instead.
    const cadence = this.#idle ? 1 : this.#effort;
    this.#effort = THREE.MathUtils.damp(this.#effort, Number(isGoing), 8, dt);
    this.#walk?.setEffectiveWeight(this.#idle ? this.#effort : 1).setEffectiveTimeScale(cadence);
    this.#idle?.setEffectiveWeight(1 - this.#effort);

    const speed = this.#figure.speedOf(select("clip").selectedIndex) * this.#effort * character.report.paceSpeed;
    this.#isBlocked = !this.#motor.update(wish, speed, dt);
    model.position.copy(this.#motor.position);
    model.rotation.set(0, this.#motor.heading + forward, 0);
  }

  #towardsCorner(): THREE.Vector3 {
    const { path } = this.#level;
    this.#wish.subVectors(path[this.#corner], this.#motor.position).setY(0);
    if (this.#wish.length() < NEAR) this.#corner = (this.#corner + 1) % path.length;
    return this.#wish;
  }

  #fromKeys(): THREE.Vector3 {
    this.#wish.setScalar(0);
    for (const key of this.#pressed) this.#wish.set(this.#wish.x + KEYS[key][0], 0, this.#wish.z + KEYS[key][1]);
    return this.#wish.applyAxisAngle(THREE.Object3D.DEFAULT_UP, this.#view.controls.getAzimuthalAngle());
  }

  #press(event: KeyboardEvent): void {
    if (!input("walk").checked || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    if (event.code in KEYS) {
      this.#pressed.add(event.code);
      input("tour").checked = false;
      event.preventDefault();
    } else if (!event.repeat && this.#props.press(event.code)) {
      event.preventDefault();
    } else if (event.code === "Space" && !document.activeElement?.matches(":is(input, button):focus-visible")) {
      if (!event.repeat) input("ik").click();
      event.preventDefault();
    }
  }

  #listClips(figure: Figure): void {
    const { animations } = figure.model;
    select("clip").replaceChildren(...animations.map((clip) => new Option(clip.name)));
    const travelling = animations.findIndex((_, clip) => figure.speedOf(clip) > 0);
    select("clip").selectedIndex = [figure.findClip("walk"), travelling].find((clip) => clip >= 0) ?? 0;
  }

  #play(): void {
    const { character, mixer, model } = this.#figure;
    character.restore();
    mixer.stopAllAction();
    const play = (clip: number): THREE.AnimationAction | undefined =>
      model.animations[clip] && mixer.clipAction(model.animations[clip]).setEffectiveWeight(1).play();
    const [walk, idle] = [select("clip").selectedIndex, this.#figure.findClip("idle")];
    this.#walk = play(walk);
    this.#idle = idle === walk ? undefined : play(idle);
  }
}
