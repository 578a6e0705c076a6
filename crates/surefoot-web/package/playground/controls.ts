/** The keyboard, and the stick that stands in for it on a phone. */

import * as THREE from "three";
import { element, input } from "./page.js";

/** Each key's way on the screen: right, and towards the camera. */
const WAYS: Record<string, THREE.Vector2Like> = {
  KeyW: { x: 0, y: -1 },
  KeyA: { x: -1, y: 0 },
  KeyS: { x: 0, y: 1 },
  KeyD: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowDown: { x: 0, y: 1 },
  ArrowRight: { x: 1, y: 0 },
};
/** Each key, and the control that it clicks. */
const SHORTCUTS: Record<string, string> = {
  Space: "ik",
  KeyF: "jump",
  KeyE: "door",
  KeyQ: "pickup",
  KeyR: "rifle",
  KeyX: "fire",
  KeyH: "hit",
  KeyC: "duck",
};
/** The keys that work a control which has the focus. */
const CONTROL_KEYS = /^(Space|Arrow)/;
/** The share of the stick's travel that does nothing. */
const SLACK = 0.2;

export class Controls {
  readonly #pressed = new Set<string>();
  readonly #stick = new THREE.Vector2();
  readonly #way = new THREE.Vector2();
  #isShifted = false;
  /** Whether the focus came by Tab. A control that was only clicked has no claim on the keys. */
  #isTabbing = false;

  constructor() {
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => {
      this.#pressed.delete(event.code);
      this.#isShifted = event.shiftKey;
    });
    addEventListener("blur", () => {
      this.#pressed.clear();
      this.#isShifted = false;
    });
    addEventListener("pointerdown", () => (this.#isTabbing = false), { capture: true });
    const stick = element("stick");
    stick.onpointerdown = (event) => {
      stick.setPointerCapture(event.pointerId);
      this.#push(event);
    };
    stick.onpointermove = (event) => stick.hasPointerCapture(event.pointerId) && this.#push(event);
    stick.addEventListener("lostpointercapture", () => this.#tilt(0, 0));
  }

  get isRunning(): boolean {
    return this.#isShifted !== input("run").checked;
  }

  /** Where the player steers: right, and towards the camera. It is zero if nowhere. */
  get way(): THREE.Vector2 {
    this.#way.copy(this.#stick).multiplyScalar(Number(this.#stick.length() > SLACK));
    for (const key of this.#pressed) this.#way.add(WAYS[key]);
    return this.#way;
  }

  #press(event: KeyboardEvent): void {
    const { code, target } = event;
    this.#isShifted = event.shiftKey;
    this.#isTabbing ||= code === "Tab";
    if (!input("walk").checked || event.ctrlKey || event.metaKey || event.altKey) return;
    const isClaimed = target instanceof HTMLSelectElement || (target !== document.body && CONTROL_KEYS.test(code));
    if ((this.#isTabbing && isClaimed) || !(code in WAYS || code in SHORTCUTS)) return;
    event.preventDefault();
    if (!this.#isTabbing && target instanceof HTMLElement) target.blur();
    if (code in WAYS) {
      this.#pressed.add(code);
      input("tour").checked = false;
    } else if (!event.repeat) {
      element(SHORTCUTS[code]).click();
    }
  }

  #push({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = element("stick").getBoundingClientRect();
    this.#tilt((2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / height - 1);
    input("tour").checked = false;
  }

  #tilt(x: number, y: number): void {
    this.#stick.set(x, y).clampLength(0, 1);
    element("knob").style.translate = `${60 * this.#stick.x}% ${60 * this.#stick.y}%`;
  }
}
