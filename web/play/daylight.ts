import * as three from "three";

import type { Light, Vec3 } from "./game.ts";
import type { Viewpoint } from "./viewpoint.ts";

// The figures are those of the engine's own renderer. The colours are multiples of the sky's light.
export const defaultLight: Light = {
  direction: [0.42, -0.78, -0.46],
  colour: [0.72, 0.65, 0.54],
  ambient: [0.36, 0.42, 0.53],
  active: true,
};
const groundLight = new three.Color(0.75, 0.571, 0.415);
const skyTop = new three.Color(0.917, 1.238, 1.509);
const skyBottom = new three.Color(2.111, 2.0, 1.736);
/** In half heights of the view. */
const shadowReach = 2;
const shadowTexels = 2048;

/** The sun with its shadows, and the sky. */
export class Daylight {
  readonly #sun = new three.DirectionalLight(undefined, Math.PI);
  readonly #sky = new three.HemisphereLight(undefined, undefined, Math.PI);
  readonly #backdrop: HTMLElement;

  constructor(scene: three.Scene, backdrop: HTMLElement) {
    this.#backdrop = backdrop;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(shadowTexels);
    scene.add(this.#sun, this.#sun.target, this.#sky);
  }

  update(light: Light, view: Viewpoint): void {
    this.#sun.color.fromArray(light.colour);
    const ambient = this.#sky.color.fromArray(light.ambient);
    this.#sky.groundColor.copy(ambient).multiply(groundLight);
    const [top, bottom] = [skyTop, skyBottom].map((share) => share.clone().multiply(ambient).getStyle());
    this.#backdrop.style.background = `linear-gradient(${top}, ${bottom})`;
    this.#castShadows(light.direction, view.target, shadowReach * view.halfHeight);
  }

  #castShadows(travel: Vec3, around: three.Vector3, radius: number): void {
    const { shadow, target, position } = this.#sun;
    const direction = new three.Vector3(...travel).normalize();
    const texel = (2 * radius) / shadowTexels;
    // Moving by whole texels keeps edges from crawling as the camera follows a player.
    const axes = new three.Matrix4().lookAt(new three.Vector3(), direction, shadow.camera.up);
    target.position.copy(around).applyMatrix4(axes.clone().transpose());
    target.position.divideScalar(texel).round().multiplyScalar(texel).applyMatrix4(axes);
    position.copy(target.position).addScaledVector(direction, -8 * radius);
    Object.assign(shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0 });
    shadow.camera.far = 12 * radius;
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = texel;
  }
}
