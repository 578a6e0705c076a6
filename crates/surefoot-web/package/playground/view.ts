/** The renderer, the light and the camera. */

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { canvas, element } from "./page.js";

const SKY = 0xdfe7ef;
/** How quickly the camera catches up, in shares a second. */
const EAGERNESS = 5;

export class View {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100);
  readonly controls = new OrbitControls(this.camera, canvas);
  readonly #renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  readonly #sun = new THREE.DirectionalLight(0xfff4e5, 2.2);
  readonly #shift = new THREE.Vector3();

  constructor() {
    this.scene.background = new THREE.Color(SKY);
    this.scene.fog = new THREE.Fog(SKY, 10, 30);
    this.scene.add(new THREE.HemisphereLight(0xeaf2ff, 0xa39a8c, 1.5), this.#sun);
    this.#sun.position.set(-5, 9, -2.5);
    this.#renderer.shadowMap.enabled = this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    Object.assign(this.#sun.shadow, { normalBias: 0.02, radius: 2 });
    Object.assign(this.#sun.shadow.camera, { left: -10, right: 10, top: 10, bottom: -10, far: 25 });
    Object.assign(this.controls, { enablePan: false, minDistance: 1.5, maxDistance: 16, maxPolarAngle: 1.6 });
    const observer = new ResizeObserver(() => this.#resize());
    for (const watched of [canvas, element("panel")]) observer.observe(watched);
  }

  /** Cuts to `focus`, seen from `offset` away. */
  cutTo(focus: THREE.Vector3, offset: THREE.Vector3): void {
    this.controls.target.copy(focus);
    this.camera.position.addVectors(focus, offset);
  }

  follow(focus: THREE.Vector3, dt: number): void {
    this.#shift.subVectors(focus, this.controls.target).multiplyScalar(1 - Math.exp(-EAGERNESS * dt));
    this.controls.target.add(this.#shift);
    this.camera.position.add(this.#shift);
  }

  render(): void {
    this.controls.update();
    this.#renderer.render(this.scene, this.camera);
  }

  /** The view is framed in what the panel leaves free, whether that is beside it or above it. */
  #resize(): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    const panel = element("panel").getBoundingClientRect();
    if (panel.top < height / 2) this.camera.setViewOffset(width - panel.right, height, -panel.right, 0, width, height);
    else this.camera.setViewOffset(width, panel.top, 0, 0, width, height);
  }
}
