/** The two modes, and the files that change what they show. */

import { canPose, Figure } from "./figure.js";
import { Level } from "./level.js";
import { attempt, button, element, input, onFiles, tell } from "./page.js";
import { Posing } from "./posing.js";
import { View } from "./view.js";
import { Walking } from "./walking.js";

/** The keys that only a rig file has. */
const RIG_KEYS = /"(feet|gaze|humanoid|measured|chains|weights|targets|clips)"\s*:/;

export class Playground {
  readonly view = new View();
  readonly level = new Level();
  readonly walking = new Walking(this.view, this.level);
  readonly posing = new Posing(this.view);
  figure: Figure;

  static async open(): Promise<Playground> {
    return new Playground(await Figure.open());
  }

  private constructor(figure: Figure) {
    this.view.scene.add(this.level.floor, this.level.props, this.posing.handles);
    input("walk").onchange = () => this.#enter("walk");
    input("pose").onchange = () => attempt(() => this.#enter("pose"), `${this.figure.model.name} cannot be posed`);
    button("mannequin").onclick = async () => this.#show(await Figure.open());
    onFiles((file) => this.#open(file));
    this.figure = figure;
    this.#show(figure);
  }

  frame(dt: number): void {
    const status = (input("pose").checked ? this.posing : this.walking).update(dt);
    element("status").textContent = `${this.figure.model.name} · ${status}`;
    this.view.render();
  }

  /** If the character cannot be posed, it throws and goes on walking. */
  #enter(mode: "walk" | "pose"): void {
    input("walk").checked = true;
    (mode === "pose" ? this.posing : this.walking).enter(this.figure);
    if (mode === "pose") this.walking.leave();
    input(mode).checked = true;
    element("walk-panel").hidden = element("thumbs").hidden = this.posing.handles.visible = mode === "pose";
    element("pose-panel").hidden = this.level.props.visible = mode === "walk";
  }

  #show(figure: Figure): void {
    if (figure !== this.figure) {
      this.walking.leave();
      this.figure.dispose();
    }
    this.figure = figure;
    this.view.scene.add(figure.model, figure.helper);
    const wasPosing = input("pose").checked;
    this.#enter("walk");
    const { warnings, clips } = figure.character.rig;
    const canWalk = clips.some((_, clip) => figure.speedOf(clip) > 0);
    const lines = [...warnings, ...(canWalk ? [] : ["it has no clip that walks on the spot"])];
    tell(lines.map((line) => `${figure.model.name}: ${line}`).join("\n"));
    if (wasPosing && canPose(figure.character.rig)) this.#enter("pose");
  }

  /** A file that is refused changes nothing. */
  async #open(file: File): Promise<void> {
    if (!file.name.toLowerCase().endsWith(".json")) return this.#show(await Figure.open(file));
    const bytes = await file.arrayBuffer();
    // Without its zeros, UTF-16 can be searched too.
    if (RIG_KEYS.test(new TextDecoder().decode(bytes).replaceAll("\0", ""))) {
      return this.#show(await Figure.open(this.figure.source, bytes));
    }
    const pose = Posing.read(this.figure, bytes);
    if (!input("pose").checked) this.#enter("pose");
    this.posing.load(pose);
    tell("");
  }
}
