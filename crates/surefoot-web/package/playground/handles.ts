/** The dots by which a pose is dragged. */

import type { Handle, Poser } from "surefoot/three/slim";
import * as THREE from "three";
import { canvas } from "./page.js";
import type { View } from "./view.js";

const HANDLES: readonly Handle[] = [
  "hips",
  "head",
  "leftHand",
  "rightHand",
  "leftFoot",
  "rightFoot",
  "leftLowerArm",
  "rightLowerArm",
  "leftLowerLeg",
  "rightLowerLeg",
];
const [FREE, PINNED] = [0x2e90fa, 0xe8590c];
/** In metres, as is how near a mouse and a finger must come. */
const [RADIUS, GRASP, FINGER_GRASP] = [0.024, 0.07, 0.14];

/** In pixels: a pointer that has moved no further has only clicked. */
const TREMOR = 3;

/** What a drag does. */
export interface Dragger {
  start(): void;
  /** `offset` is in model space, from where the drag began. */
  move(handle: Handle, offset: THREE.Vector3): void;
}

function dot(radius: number, renderOrder: number): THREE.Mesh<THREE.SphereGeometry, THREE.MeshBasicMaterial> {
  const material = new THREE.MeshBasicMaterial({ depthTest: false, transparent: true });
  return Object.assign(new THREE.Mesh(new THREE.SphereGeometry(radius), material), { renderOrder });
}

export class Handles extends THREE.Group {
  readonly #dots = HANDLES.map(() => dot(RADIUS, 3).add(dot(1.35 * RADIUS, 2)));
  readonly #view: View;
  readonly #raycaster = new THREE.Raycaster();
  #model = new THREE.Object3D();
  #drag: { handle: Handle; plane: THREE.Plane; start: THREE.Vector3; press: PointerEvent | null } | undefined;

  constructor(view: View, dragger: Dragger) {
    super();
    this.#view = view;
    this.add(...this.#dots);
    // Before the camera's own listener, which then finds itself disabled.
    canvas.addEventListener("pointerdown", (event) => this.#grab(event) && dragger.start(), { capture: true });
    canvas.addEventListener("pointermove", (event) => {
      const index = this.#aim(event);
      canvas.style.cursor = this.#drag ? "grabbing" : index >= 0 ? "grab" : "";
      const drag = this.#drag;
      if (!drag || (drag.press && Math.hypot(event.x - drag.press.x, event.y - drag.press.y) <= TREMOR)) return;
      drag.press = null;
      const point = this.#pointOn(drag.plane);
      if (point) dragger.move(drag.handle, point.sub(drag.start));
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.#drag = undefined;
      view.controls.enabled = true;
    });
  }

  show(poser: Poser, model: THREE.Object3D): void {
    this.#model = model;
    const pins: readonly Handle[] = poser.pins;
    this.#dots.forEach((mesh, index) => {
      const place = poser.locate(HANDLES[index]);
      mesh.visible = place !== null;
      if (place) model.localToWorld(mesh.position.copy(place.position));
      mesh.material.color.set(pins.includes(HANDLES[index]) ? PINNED : FREE);
    });
  }

  #grab(event: PointerEvent): boolean {
    const index = this.#aim(event);
    if (index < 0) return false;
    const facing = this.#view.camera.getWorldDirection(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, this.#dots[index].position);
    const start = this.#pointOn(plane);
    if (!start) return false;
    this.#drag = { handle: HANDLES[index], plane, start, press: event };
    this.#view.controls.enabled = false;
    canvas.setPointerCapture(event.pointerId);
    return true;
  }

  /** Points the ray at the pointer, and gives the dot that is under it, or -1. */
  #aim({ clientX, clientY, pointerType }: PointerEvent): number {
    const pointer = new THREE.Vector2((2 * clientX) / canvas.clientWidth - 1, 1 - (2 * clientY) / canvas.clientHeight);
    this.#raycaster.setFromCamera(pointer, this.#view.camera);
    const grasp = pointerType === "touch" ? FINGER_GRASP : GRASP;
    const misses = this.#dots.map((mesh) =>
      mesh.visible ? this.#raycaster.ray.distanceToPoint(mesh.position) : grasp,
    );
    const least = Math.min(...misses);
    return this.visible && least < grasp ? misses.indexOf(least) : -1;
  }

  /** In model space. */
  #pointOn(plane: THREE.Plane): THREE.Vector3 | null {
    const point = this.#raycaster.ray.intersectPlane(plane, new THREE.Vector3());
    return point && this.#model.worldToLocal(point);
  }
}
