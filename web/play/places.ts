import * as three from "three";

import { Interpolation, type EntityId } from "../client/src/index.ts";
import type { AnyGame, GameRoom, Vec3 } from "./game.ts";

/** What moves this many times its own size in one update has been put there, and is not shown on the way. */
const jumpInSizes = 6;
const deepest = 256;

const position = new three.Vector3();
const rotation = new three.Quaternion();
const scale = new three.Vector3();

function isJump(from: Vec3, to: Vec3, size: Vec3): boolean {
  const distance = Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
  return distance > jumpInSizes * Math.max(1, ...size.map(Math.abs));
}

/** Where entities are in the world, at the moment that a frame shows. */
export class Places {
  readonly #room: GameRoom;
  readonly #transforms: Interpolation<AnyGame, "Transform">;
  readonly #worldTransforms: Interpolation<AnyGame, "WorldTransform">;
  readonly #known = new Map<EntityId, three.Matrix4 | undefined>();
  #tick = 0;

  constructor(room: GameRoom) {
    this.#room = room;
    this.#transforms = new Interpolation(room, "Transform", {
      isJump: (from, to) => isJump(from.position, to.position, to.scale),
    });
    this.#worldTransforms = new Interpolation(room, "WorldTransform");
  }

  beginFrame(): void {
    this.#tick = this.#transforms.tick();
    this.#known.clear();
  }

  /** Undefined for one that has no place, or whose parent is out of view. */
  of(entity: EntityId, depth = 0): three.Matrix4 | undefined {
    if (!this.#known.has(entity))
      this.#known.set(entity, depth < deepest ? this.#find(entity, depth) : undefined);
    return this.#known.get(entity);
  }

  #find(entity: EntityId, depth: number): three.Matrix4 | undefined {
    const parent = this.#room.get(entity, "Parent");
    const above = parent?.entity ? this.of(parent.entity, depth + 1) : undefined;
    const inWorld = above ? undefined : this.#worldTransforms.get(entity, this.#tick);
    if (inWorld)
      return new three.Matrix4().fromArray(
        inWorld.matrix.flatMap((column, at) => [...column, at === 3 ? 1 : 0]),
      );
    const own = this.#transforms.get(entity, this.#tick);
    if (!own) return above;
    if (parent && !parent.entity) return undefined;
    const matrix = new three.Matrix4().compose(
      position.fromArray(own.position),
      rotation.fromArray(own.rotation).normalize(),
      scale.fromArray(own.scale),
    );
    return above ? matrix.premultiply(above) : matrix;
  }
}
