import * as three from "three";

import type { EntityId } from "../client/src/index.ts";
import type { Surface } from "./assets.ts";
import type { Vec4 } from "./game.ts";

export interface Style {
  opacity: number;
  unlit: boolean;
  castsShadow: boolean;
  /** Instances cannot differ in which side of a triangle is its outside. */
  isMirrored: boolean;
}

const mirror = new three.Matrix4().makeScale(-1, 1, 1);
const scratch = new three.Matrix4();
const colour = new three.Color();

function materialOf(surface: Surface, { opacity, unlit }: Style): three.Material {
  const [red, green, blue, alpha] = surface.colour;
  const transparent = surface.see_through || opacity < 1;
  const shared = {
    color: new three.Color(red, green, blue),
    map: surface.texture,
    vertexColors: true,
    opacity: alpha * opacity,
    alphaTest: surface.alpha_cutoff * opacity,
    transparent,
    depthWrite: !transparent,
    side: surface.double_sided ? three.DoubleSide : three.FrontSide,
  };
  if (unlit) return new three.MeshBasicMaterial(shared);
  // These give the highlight of the engine's own renderer.
  return new three.MeshPhongMaterial({
    ...shared,
    shininess: 48,
    specular: new three.Color().setScalar(0.024),
  });
}

/** All that is drawn with one mesh, surface and style, in one call. It is filled anew for each frame. */
export class Batch {
  readonly entities: EntityId[] = [];
  readonly #scene: three.Scene;
  readonly #style: Style;
  #mesh: three.InstancedMesh;

  constructor(scene: three.Scene, geometry: three.BufferGeometry, surface: Surface, style: Style) {
    this.#scene = scene;
    this.#style = style;
    this.#mesh = this.#makeMesh(geometry, materialOf(surface, style), 16);
  }

  get mesh(): three.InstancedMesh {
    return this.#mesh;
  }

  add(entity: EntityId, matrix: three.Matrix4, tint: Vec4): void {
    const place = this.entities.push(entity) - 1;
    if (place === this.#mesh.instanceMatrix.count) this.#grow();
    this.#mesh.setMatrixAt(place, this.#style.isMirrored ? scratch.multiplyMatrices(mirror, matrix) : matrix);
    this.#mesh.setColorAt(place, colour.setRGB(tint[0], tint[1], tint[2]));
  }

  finish(): void {
    const mesh = this.#mesh;
    mesh.count = this.entities.length;
    mesh.visible = mesh.count > 0;
    mesh.boundingSphere = null;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #makeMesh(geometry: three.BufferGeometry, material: three.InstancedMesh["material"], capacity: number) {
    const mesh = new three.InstancedMesh(geometry, material, capacity);
    mesh.instanceColor = new three.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    mesh.frustumCulled = false;
    mesh.castShadow = this.#style.castsShadow;
    mesh.receiveShadow = true;
    if (this.#style.isMirrored) mesh.scale.x = -1;
    this.#scene.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.#mesh;
    this.#mesh = this.#makeMesh(old.geometry, old.material, 2 * old.instanceMatrix.count);
    this.#mesh.instanceMatrix.set(old.instanceMatrix.array);
    this.#mesh.instanceColor?.set(old.instanceColor?.array ?? []);
    old.removeFromParent().dispose();
  }
}
