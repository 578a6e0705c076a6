/** Standing, walking, running and flying, blended by speed. */

import * as THREE from "three";
import type { Figure } from "./figure.js";

/** In seconds: how long the pose for the air takes to come and to go. */
const TAKE_OFF = 0.15;
const SAMPLES = 24;

interface Cycle {
  readonly action: THREE.AnimationAction;
  /** In metres a second. */
  readonly speed: number;
  /** The share of the clip after which its first foot is furthest ahead. */
  readonly offset: number;
}

export class Gait {
  readonly #figure: Figure;
  readonly #walk: Cycle | undefined;
  readonly #run: Cycle | undefined;
  readonly #idle: THREE.AnimationAction | undefined;
  readonly #air: THREE.AnimationAction | undefined;
  #phase = 0;
  #flight = 0;

  /** Takes over the figure's mixer. `walk` is the clip to go by, which need not travel. */
  constructor(figure: Figure, walk: number) {
    this.#figure = figure;
    figure.mixer.stopAllAction();
    const other = (clip: number): number => (clip === walk ? -1 : clip);
    const run = figure.findClip("run");
    this.#walk = this.#cycle(walk);
    this.#run = figure.speedOf(run) > figure.speedOf(walk) && figure.speedOf(walk) > 0 ? this.#cycle(run) : undefined;
    this.#idle = this.#action(other(figure.findClip("idle")));
    this.#air = this.#action(other(figure.findClip("air")));
    for (const action of [this.#walk?.action, this.#run?.action, this.#idle, this.#air]) action?.play();
    // Near its middle a jump is in the air, whether or not the clip has its take-off and landing too.
    if (this.#air) Object.assign(this.#air, { paused: true, time: this.#air.getClip().duration * 0.45 });
  }

  /** In metres a second. */
  speedFor(isRunning: boolean): number {
    return ((isRunning && this.#run) || this.#walk)?.speed ?? 0;
  }

  /** Call it before the mixer's update. `rate` is a factor on the cadence. */
  update(speed: number, rate: number, isAirborne: boolean, dt: number): void {
    const [walk, run] = [this.#walk, this.#run ?? this.#walk];
    if (!walk || !run) return;
    this.#flight = THREE.MathUtils.clamp(this.#flight + (isAirborne && this.#air ? dt : -dt) / TAKE_OFF, 0, 1);
    const going = walk.speed > 0 ? Math.min(speed / walk.speed, 1) : 1;
    const running = THREE.MathUtils.clamp(THREE.MathUtils.inverseLerp(walk.speed, run.speed, speed), 0, 1);
    // With no idle clip to blend to, the walk slows to a stop instead.
    const [stride, cadence] = this.#idle ? [going, 1] : [1, going];
    const period = THREE.MathUtils.lerp(walk.action.getClip().duration, run.action.getClip().duration, running);
    if (period > 0) this.#phase += (rate * cadence * dt) / period;

    const grounded = 1 - this.#flight;
    this.#idle?.setEffectiveWeight(grounded * (1 - stride));
    this.#air?.setEffectiveWeight(this.#flight);
    this.#show(run, grounded * stride * running);
    this.#show(walk, grounded * stride * (1 - running));
  }

  #show({ action, offset }: Cycle, weight: number): void {
    action.setEffectiveWeight(weight).paused = true;
    action.time = ((this.#phase + offset) % 1) * action.getClip().duration;
  }

  #action(clip: number): THREE.AnimationAction | undefined {
    const { mixer, model } = this.#figure;
    return model.animations[clip] && mixer.clipAction(model.animations[clip]).setEffectiveWeight(1);
  }

  /** Clips start on either foot, and a blend of two must have them in step. */
  #cycle(clip: number): Cycle | undefined {
    const [{ character, mixer, model }, action] = [this.#figure, this.#action(clip)?.play()];
    if (!action) return undefined;
    const foot = character.bones[character.rig.legs[0]?.at(-1) ?? 0];
    const leads = Array.from({ length: SAMPLES }, (_, sample) => {
      action.time = (sample / SAMPLES) * action.getClip().duration;
      mixer.update(0);
      this.#figure.vrm?.humanoid.update();
      return model.worldToLocal(foot.getWorldPosition(new THREE.Vector3())).dot(character.rig.facing);
    });
    const offset = leads.indexOf(Math.max(...leads)) / SAMPLES;
    return { action: action.stop(), speed: this.#figure.speedOf(clip), offset };
  }
}
