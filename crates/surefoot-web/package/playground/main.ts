/** The playground: walk a character with IK off and on, pose it, or open your own. */

import { init } from "surefoot/three";
import { Figure, loadModel } from "./figure.js";
import { Level } from "./level.js";
import { attempt, button, element, input, onFiles, tell } from "./page.js";
import { Posing } from "./posing.js";
import { View } from "./view.js";
import { Walking } from "./walking.js";

/** In seconds. A tab that was hidden does not leap ahead. */
const LONGEST_FRAME = 0.05;
/** The keys that only a rig file has. */
const RIG_KEYS = /"(feet|gaze|humanoid|measured|chains|weights|targets|clips)"\s*:/;

class Playground {
  readonly #view = new View();
  readonly #level = new Level();
  readonly #walking = new Walking(this.#view, this.#level);
  readonly #posing = new Posing(this.#view);
  #figure = new Figure();

  constructor() {
    this.#view.scene.add(this.#level.floor, this.#level.props, this.#posing.handles);
    input("walk").onchange = () => this.#enter("walk");
    input("pose").onchange = () => attempt(() => this.#enter("pose"));
    button("mannequin").onclick = () => this.#show(new Figure());
    onFiles((file) => this.#open(file));
    this.#show(this.#figure);
  }

  frame(dt: number): void {
    const status = (input("pose").checked ? this.#posing : this.#walking).update(dt);
    element("status").textContent = `${this.#figure.model.name} · ${status}`;
    this.#view.render();
  }

  /** If the character cannot be posed, it throws and goes on walking. */
  #enter(mode: "walk" | "pose"): void {
    input("walk").checked = true;
    (mode === "pose" ? this.#posing : this.#walking).enter(this.#figure);
    if (mode === "pose") this.#walking.leave();
    input(mode).checked = true;
    element("walk-panel").hidden = this.#posing.handles.visible = mode === "pose";
    element("pose-panel").hidden = this.#level.props.visible = mode === "walk";
  }

  #show(figure: Figure): void {
    if (figure !== this.#figure) this.#figure.unrig();
    this.#figure = figure;
    this.#view.scene.add(figure.model, figure.helper);
    const wasPosing = input("pose").checked;
    this.#enter("walk");
    const { warnings, clips, humanoid } = figure.character.rig;
    const canWalk = clips.some((_, clip) => figure.speedOf(clip) > 0);
    tell([...warnings, ...(canWalk ? [] : [`${figure.model.name} has no clip that walks on the spot.`])].join("\n"));
    if ((wasPosing || !canWalk) && humanoid.hips !== undefined) this.#enter("pose");
  }

  async #open(file: File): Promise<void> {
    if (!file.name.toLowerCase().endsWith(".json")) return this.#show(new Figure(await loadModel(file)));
    const bytes = await file.arrayBuffer();
    // Without its zeros, UTF-16 can be searched too.
    if (RIG_KEYS.test(new TextDecoder().decode(bytes).replaceAll("\0", ""))) {
      this.#figure.character.restore();
      return this.#show(new Figure(this.#figure.model, bytes));
    }
    this.#enter("pose");
    this.#posing.load(bytes);
    tell("");
  }
}

await attempt(async () => {
  await init();
  const playground = new Playground();
  let last = performance.now();
  const frame = (): void => {
    const now = performance.now();
    playground.frame(Math.min((now - last) / 1000, LONGEST_FRAME));
    last = now;
    requestAnimationFrame(frame);
  };
  frame();
});
