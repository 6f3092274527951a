import * as three from "three";

import type { Camera } from "./game.ts";

const framingDegrees = 30;
/** From what is framed to the eye. The second keeps the axes of a player's keys square to the screen. */
const spectatorSide = new three.Vector3(0.48, 0.6, 0.64);
const playerSide = new three.Vector3(0, 0.75, 0.66);
/** Narrower windows see as much to the sides as one of this shape. */
const narrowestAspect = 4 / 3;
const nearest = 0.01;
const furthest = 1000;

/** A camera that shows all of a ball. */
export function framing(ball: three.Sphere, isPlayer: boolean): Camera {
  const distance = (ball.radius || 1) / Math.sin(three.MathUtils.degToRad(framingDegrees / 2));
  return {
    eye: ball.center
      .clone()
      .addScaledVector(isPlayer ? playerSide : spectatorSide, distance)
      .toArray(),
    target: ball.center.toArray(),
    fov_degrees: framingDegrees,
    active: true,
    orthographic_height: 0,
  };
}

/** The game's camera as three.js takes it. The wheel zooms, and dragging may turn it. */
export class Viewpoint {
  readonly target = new three.Vector3();
  /** Of the view, at its target. */
  halfHeight = 1;
  camera: three.Camera;

  readonly #perspective = new three.PerspectiveCamera();
  readonly #orthographic = new three.OrthographicCamera();
  #zoom = 1;
  #yaw = 0;
  #pitch = 0;

  constructor(surface: HTMLElement, mayTurn: boolean) {
    this.camera = this.#perspective;
    surface.addEventListener(
      "wheel",
      ({ deltaY }) => {
        this.#zoom = three.MathUtils.clamp(this.#zoom * 1.12 ** Math.sign(deltaY), 0.05, 4);
      },
      { passive: true },
    );
    surface.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (!mayTurn || buttons === 0) return;
      this.#yaw -= movementX / 200;
      this.#pitch = three.MathUtils.clamp(this.#pitch - movementY / 200, -Math.PI / 2, Math.PI / 2);
    });
  }

  /** With a `focus`, the camera keeps its angle and distance, and looks there. */
  aim(wanted: Camera, aspect: number, focus?: three.Vector3): void {
    this.target.fromArray(wanted.target);
    const side = new three.Spherical().setFromVector3(new three.Vector3(...wanted.eye).sub(this.target));
    if (focus) this.target.copy(focus);
    side.set((side.radius || 1) * this.#zoom, side.phi + this.#pitch, side.theta + this.#yaw).makeSafe();

    const isFlat = wanted.orthographic_height > 0;
    const slope = Math.tan(three.MathUtils.degToRad(wanted.fov_degrees / 2));
    const wantedHalf = isFlat ? (this.#zoom * wanted.orthographic_height) / 2 : side.radius * slope;
    const half = (this.halfHeight = wantedHalf * Math.max(1, narrowestAspect / aspect));
    const camera = isFlat
      ? Object.assign(this.#orthographic, {
          left: -half * aspect,
          right: half * aspect,
          top: half,
          bottom: -half,
          near: 0,
          far: Math.max(side.radius, half) / nearest,
        })
      : Object.assign(this.#perspective, {
          fov: 2 * three.MathUtils.radToDeg(Math.atan(half / side.radius)),
          aspect,
          near: side.radius * nearest,
          far: side.radius * furthest,
        });
    camera.position.setFromSpherical(side).add(this.target);
    camera.quaternion.setFromEuler(new three.Euler(side.phi - Math.PI / 2, side.theta, 0, "YXZ"));
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.camera = camera;
  }
}
