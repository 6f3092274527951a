import * as three from "three";

import type { EntityId } from "../client/src/index.ts";
import { byId, messageOf } from "../page/dom.ts";
import { Assets } from "./assets.ts";
import { Daylight, defaultLight } from "./daylight.ts";
import type { Feed } from "./feed.ts";
import type { Camera, Description, GameRoom, Light, Vec3 } from "./game.ts";
import { Labels } from "./labels.ts";
import { Models } from "./models.ts";
import { Places } from "./places.ts";
import { framing, Viewpoint } from "./viewpoint.ts";

const ground = new three.Plane(new three.Vector3(0, 1, 0));
const reframeMs = 500;
/** Of what is framed before anything is drawn, and at most of what a following camera frames. */
const usualRadius = 10;

/** Draws the room for as long as the page is open. */
export class Picture {
  readonly #room: GameRoom;
  readonly #follows: boolean;
  readonly #feed: Feed;
  readonly #canvas = byId<HTMLCanvasElement>("canvas");
  readonly #scene = new three.Scene();
  readonly #daylight = new Daylight(this.#scene, this.#canvas);
  readonly #places: Places;
  readonly #models: Models;
  readonly #labels: Labels;
  readonly #view: Viewpoint;
  /** Made once there is something to draw. Null if the browser cannot. */
  #renderer: three.WebGLRenderer | null | undefined;
  readonly #framed = new three.Sphere(new three.Vector3(), usualRadius);
  #toFrame: three.Sphere | undefined;
  #measuredAt = -Infinity;
  #drawnAt = 0;

  constructor(room: GameRoom, game: Description, feed: Feed) {
    this.#room = room;
    this.#follows = game.camera === "follow";
    this.#feed = feed;
    this.#places = new Places(room);
    this.#models = new Models(room, this.#scene, new Assets((text) => feed.warn(text)), this.#places);
    this.#labels = new Labels(room);
    this.#view = new Viewpoint(this.#canvas, !room.player);
    const frame = () => {
      requestAnimationFrame(frame);
      this.#draw(performance.now());
    };
    frame();
  }

  get isEmpty(): boolean {
    return !this.#renderer;
  }

  /** These two take a place in the window. */
  groundAt(x: number, y: number): three.Vector3 | null {
    return this.#rayAt(x, y).ray.intersectPlane(ground, new three.Vector3());
  }

  entityAt(x: number, y: number): EntityId | null {
    if (!this.isEmpty) return this.#models.pick(this.#rayAt(x, y));
    return document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-entity]")?.dataset.entity ?? null;
  }

  #rayAt(x: number, y: number): three.Raycaster {
    const ray = new three.Raycaster();
    ray.setFromCamera(
      new three.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight),
      this.#view.camera,
    );
    return ray;
  }

  #draw(now: number): void {
    this.#places.beginFrame();
    this.#aim(now);
    this.#drawnAt = now;
    if (this.#renderer === undefined && !this.#room.each("Drawn").next().done)
      this.#renderer = this.#makeRenderer();
    if (!this.#renderer) return;

    const { camera } = this.#view;
    this.#models.update(camera.quaternion);
    this.#daylight.update(this.#light(), this.#view);
    this.#renderer.render(this.#scene, camera);
    this.#labels.update(camera, (entity) => {
      const bounds = this.#models.bounds([entity]);
      return bounds.isEmpty()
        ? this.#positionOf(entity)
        : bounds.getCenter(new three.Vector3()).setY(bounds.max.y);
    });
  }

  #makeRenderer(): three.WebGLRenderer | null {
    try {
      const renderer = new three.WebGLRenderer({ canvas: this.#canvas, antialias: true, alpha: true });
      renderer.shadowMap.enabled = true;
      const fit = () => renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
      addEventListener("resize", fit);
      fit();
      return renderer;
    } catch (error) {
      this.#feed.warn(`This browser cannot draw the game, as it needs WebGL 2. ${messageOf(error)}`);
      return null;
    }
  }

  #positionOf(entity: EntityId | null): three.Vector3 | undefined {
    const place = entity && this.#places.of(entity);
    return place ? new three.Vector3().setFromMatrixPosition(place) : undefined;
  }

  #aim(now: number): void {
    const focus = this.#follows ? this.#positionOf(this.#room.me) : undefined;
    const camera = this.#gamesCamera() ?? framing(this.#ballToFrame(now, !!focus), !!this.#room.player);
    this.#view.aim(camera, innerWidth / innerHeight, focus);
  }

  /** It changes only when the world has outgrown it or shrunk far within it, and then gently. */
  #ballToFrame(now: number, isFollowing: boolean): three.Sphere {
    if (now - this.#measuredAt > reframeMs || !this.#toFrame) {
      this.#measuredAt = now;
      const ball = this.#models.bounds(this.#room.entities.keys()).getBoundingSphere(new three.Sphere());
      if (isFollowing) ball.radius = Math.min(ball.radius, usualRadius);
      const old = this.#toFrame;
      const reach = old ? old.center.distanceTo(ball.center) + ball.radius : Infinity;
      const fits = old && reach < 1.1 * old.radius && ball.radius > 0.6 * old.radius;
      if (ball.radius > 0 && ball.radius < Infinity && !fits) this.#toFrame = ball;
      if (!old && this.#toFrame) this.#framed.copy(ball);
    }
    if (this.#toFrame) {
      const share = 1 - Math.exp((this.#drawnAt - now) / reframeMs);
      this.#framed.center.lerp(this.#toFrame.center, share);
      this.#framed.radius = three.MathUtils.lerp(this.#framed.radius, this.#toFrame.radius, share);
    }
    return this.#framed;
  }

  /** That of the lowest entity with an active one, or else the resource. */
  #active<K extends "Camera" | "Light">(name: K) {
    const [lowest] = [...this.#room.each(name)]
      .filter(([, value]) => value.active)
      .sort(([a], [b]) => parseInt(a) - parseInt(b));
    const place = (lowest && this.#places.of(lowest[0])) ?? new three.Matrix4();
    return { place, value: lowest?.[1] ?? this.#room.resources[name] };
  }

  #gamesCamera(): Camera | undefined {
    const { place, value } = this.#active("Camera");
    const inWorld = (point: Vec3) => new three.Vector3(...point).applyMatrix4(place).toArray();
    return value && { ...value, eye: inWorld(value.eye), target: inWorld(value.target) };
  }

  #light(): Light {
    const { place, value = defaultLight } = this.#active("Light");
    return { ...value, direction: new three.Vector3(...value.direction).transformDirection(place).toArray() };
  }
}
