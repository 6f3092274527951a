import * as three from "three";

import type { EntityId } from "../client/src/index.ts";
import type { Asset, Assets, Surface } from "./assets.ts";
import { Batch } from "./batch.ts";
import type { Drawn, GameRoom } from "./game.ts";
import type { Places } from "./places.ts";

/** How a `Drawn` is shown. */
interface Look {
  bounds: three.Box3;
  parts: { transform: three.Matrix4; batch: (isMirrored: boolean) => Batch }[];
}

const opacitySteps = 32;

const matrix = new three.Matrix4();
const box = new three.Box3();

/** Keeps a scene's meshes in step with the entities that are drawn. */
export class Models {
  readonly #room: GameRoom;
  readonly #scene: three.Scene;
  readonly #assets: Assets;
  readonly #places: Places;
  readonly #batches = new Map<Surface, Map<string, Batch>>();
  readonly #looks = new WeakMap<Drawn, Look>();

  constructor(room: GameRoom, scene: three.Scene, assets: Assets, places: Places) {
    this.#room = room;
    this.#scene = scene;
    this.#assets = assets;
    this.#places = places;
  }

  /** `facing` is the camera's rotation. */
  update(facing: three.Quaternion): void {
    const batches = this.#allBatches();
    for (const batch of batches) batch.entities.length = 0;
    for (const [entity, drawn] of this.#room.each("Drawn")) {
      const look = this.#lookOf(drawn);
      const place = look && this.#places.of(entity);
      if (!place) continue;
      const turned = drawn.faces_camera
        ? new three.Matrix4().makeRotationFromQuaternion(facing).multiply(place).copyPosition(place)
        : place;
      for (const part of look.parts) {
        matrix.multiplyMatrices(turned, part.transform);
        part.batch(matrix.determinant() < 0).add(entity, matrix, drawn.tint);
      }
    }
    for (const batch of this.#allBatches()) batch.finish();
  }

  /** Of these entities, in the world. */
  bounds(entities: Iterable<EntityId>): three.Box3 {
    const bounds = new three.Box3();
    for (const entity of entities) {
      const drawn = this.#room.get(entity, "Drawn");
      const look = drawn && this.#lookOf(drawn);
      const place = look && this.#places.of(entity);
      if (place) bounds.union(box.copy(look.bounds).applyMatrix4(place));
    }
    return bounds;
  }

  pick(ray: three.Raycaster): EntityId | null {
    const hits = this.#allBatches().flatMap(({ mesh, entities }) =>
      ray
        .intersectObject(mesh)
        .map((hit) => ({ distance: hit.distance, entity: entities[hit.instanceId ?? 0] })),
    );
    return hits.sort((a, b) => a.distance - b.distance)[0]?.entity ?? null;
  }

  #allBatches(): Batch[] {
    return [...this.#batches.values()].flatMap((batches) => [...batches.values()]);
  }

  /** Undefined if it shows nothing, or its assets have not come. */
  #lookOf(drawn: Drawn): Look | undefined {
    const known = this.#looks.get(drawn);
    if (known || drawn.hidden || !drawn.model.value) return known;
    const model = this.#assets.get("model", drawn.model.value);
    const material = drawn.material.value ? this.#assets.get("material", drawn.material.value) : null;
    if (!model || material === undefined) return undefined;
    const look = {
      bounds: model.bounds,
      parts: model.parts.map((part) => this.#partOf(part, material?.surfaces[0] ?? part.surface, drawn)),
    };
    this.#looks.set(drawn, look);
    return look;
  }

  #partOf(
    { geometry, transform }: Asset["parts"][number],
    surface: Surface,
    drawn: Drawn,
  ): Look["parts"][number] {
    const opacity = Math.round(three.MathUtils.clamp(drawn.tint[3], 0, 1) * opacitySteps) / opacitySteps;
    const castsShadow = drawn.casts_shadow && opacity * (surface.see_through ? surface.colour[3] : 1) >= 0.5;
    const find = (isMirrored: boolean) => {
      const style = { opacity, unlit: drawn.unlit, castsShadow, isMirrored };
      const key = [geometry.id, ...Object.values(style)].join();
      const batches = this.#batches.get(surface) ?? new Map<string, Batch>();
      const batch = batches.get(key) ?? new Batch(this.#scene, geometry, surface, style);
      this.#batches.set(surface, batches.set(key, batch));
      return batch;
    };
    const found: Batch[] = [];
    return { transform, batch: (isMirrored) => (found[Number(isMirrored)] ??= find(isMirrored)) };
  }
}
