/** The Walk mode. */

import * as THREE from "three";
import { Controls } from "./controls.js";
import type { Figure } from "./figure.js";
import { Gait } from "./gait.js";
import type { Level } from "./level.js";
import { Motor } from "./motor.js";
import { button, input, select } from "./page.js";
import { Props } from "./props.js";
import { Tour } from "./tour.js";
import type { View } from "./view.js";

const BEHAVIOURS = ["feet", "hands", "gaze"];
/** How quickly the clips catch up with the speed, in shares a second. */
const EAGERNESS = 14;
/** In metres a second. */
const STILL = 0.1;

export class Walking {
  readonly motor: Motor;
  readonly #view: View;
  readonly #level: Level;
  readonly #tour: Tour;
  readonly #controls = new Controls();
  readonly #props = new Props();
  readonly #wish = new THREE.Vector3();
  readonly #focus = new THREE.Vector3();
  #figure!: Figure;
  #gait!: Gait;
  #time = 0;
  /** The speed that the clips are blended for. */
  #pace = 0;

  constructor(view: View, level: Level) {
    this.#view = view;
    this.#level = level;
    level.props.add(this.#props);
    this.motor = new Motor(level);
    this.#tour = new Tour(level);
    select("clip").onchange = () => this.#play();
    for (const id of ["jump", "thumb-jump"]) button(id).onclick = () => this.motor.jump();
  }

  enter(figure: Figure): void {
    if (figure !== this.#figure) this.#listClips(figure);
    this.#figure = figure;
    this.#play();
    this.motor.place(this.#level.path[0]);
    this.#pace = 0;
    figure.character.ground = this.#level.ground;
    figure.character.velocity = this.motor.velocity;
    figure.character.follow("gaze", this.#level.ball).follow("aim", this.#level.ball).release().teleport();
    this.#props.enter(figure);
    figure.helper.showsBoxes = false;
    this.#view.cutTo(this.#focus.copy(this.motor.position).setY(0.9), new THREE.Vector3(-4.6, 1.3, -1.9));
  }

  /** Empties the character's hands, for another mode or another figure. */
  leave(): void {
    this.#props.leave();
  }

  /** Gives a line that says what the feet are doing. */
  update(elapsed: number): string {
    const dt = input("slow").checked ? elapsed / 4 : elapsed;
    const { character, model, helper } = this.#figure;
    this.#time += dt;
    this.#level.update(this.#time);
    this.#move(dt);

    const isOn = input("ik").checked;
    for (const name of BEHAVIOURS) {
      input(name).disabled = !isOn;
      character.set(`${name}.weight`, Number(isOn && input(name).checked));
    }
    character.drawsLines = helper.visible = input("lines").checked;
    character.airborne = this.motor.isAirborne;
    character.set("aim.weight", Number(isOn));
    const deed = this.#props.update(dt);
    this.#figure.update(dt);

    this.#view.follow(this.#focus.copy(model.position).setY(model.position.y + 0.9), elapsed);
    this.#level.clearSight(this.#view.camera.position, this.#focus);
    if (!isOn) return "IK off: the clip as it is";
    const { rays } = character.report;
    return `${this.#describeSteps()} · ${rays} ${rays === 1 ? "ray" : "rays"}${deed && ` · ${deed}`}`;
  }

  #describeSteps(): string {
    if (this.motor.isAirborne) return "In the air";
    if (this.#pace < STILL) return "Standing";
    return this.#figure.character.report.followsClip ? "Steps from the clip" : "Steps learnt live";
  }

  #move(dt: number): void {
    const [{ character, model, forward }, { motor }] = [this.#figure, this];
    const { paceSpeed, paceRate } = character.report;
    const wish = input("tour").checked ? this.#tour.steer(motor.position) : this.#fromPlayer();
    motor.update(wish, wish.lengthSq() > 0 ? this.#gait.speedFor(this.#controls.isRunning) * paceSpeed : 0, dt);
    model.position.copy(motor.position);
    model.rotation.set(0, motor.heading + forward, 0);
    const speed = Math.hypot(motor.velocity.x, motor.velocity.z) / paceSpeed;
    this.#pace = THREE.MathUtils.damp(this.#pace, speed, EAGERNESS, dt);
    this.#gait.update(this.#pace, paceRate, motor.isAirborne, dt);
  }

  #fromPlayer(): THREE.Vector3 {
    const { x, y } = this.#controls.way;
    return this.#wish.set(x, 0, y).applyAxisAngle(THREE.Object3D.DEFAULT_UP, this.#view.controls.getAzimuthalAngle());
  }

  #listClips(figure: Figure): void {
    const { animations } = figure.model;
    select("clip").replaceChildren(...animations.map((clip) => new Option(clip.name)));
    const travelling = animations.findIndex((_, clip) => figure.speedOf(clip) > 0);
    // A file's only clip is likely its walk, whatever it is called.
    const walk = figure.ownClips === 1 ? travelling : figure.findClip("walk");
    select("clip").selectedIndex = [walk, travelling, 0].find((clip) => clip >= 0) ?? 0;
  }

  #play(): void {
    this.#gait = new Gait(this.#figure, select("clip").selectedIndex);
  }
}
