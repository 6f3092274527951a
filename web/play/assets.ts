/** Fetches models and materials. `src/server/site/asset_format.hpp` says how they are packed. */

import * as three from "three";

import { messageOf } from "../page/dom.ts";
import type { Vec4 } from "./game.ts";

export interface Surface {
  colour: Vec4;
  texture: three.Texture | null;
  alpha_cutoff: number;
  see_through: boolean;
  double_sided: boolean;
}

export interface Asset {
  parts: { geometry: three.BufferGeometry; surface: Surface; transform: three.Matrix4 }[];
  surfaces: Surface[];
  bounds: three.Box3;
}

type Span = [offset: number, bytes: number];

interface Index {
  parts: { mesh: number; material: number; transform: number[] }[];
  meshes: { vertices: Span; indices: Span }[];
  materials: (Omit<Surface, "texture"> & {
    texture: number | null;
    wrap: [number, number];
    pixelated: boolean;
  })[];
  textures: { width: number; height: number; pixels: Span }[];
}

const wraps = [three.RepeatWrapping, three.ClampToEdgeWrapping, three.MirroredRepeatWrapping];
const vertexFloats = 12;
const notReady = 202;
const askAgainMs = 100;
const afterFailureMs = 5000;

function unpack(buffer: ArrayBuffer): Asset {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4))) as Index;

  const geometries = index.meshes.map(({ vertices, indices }) => {
    const floats = new Float32Array(buffer, start + vertices[0], vertices[1] / 4);
    const interleaved = new three.InterleavedBuffer(floats, vertexFloats);
    const geometry = new three.BufferGeometry()
      .setIndex(new three.BufferAttribute(new Uint32Array(buffer, start + indices[0], indices[1] / 4), 1))
      .setAttribute("position", new three.InterleavedBufferAttribute(interleaved, 3, 0))
      .setAttribute("normal", new three.InterleavedBufferAttribute(interleaved, 3, 3))
      .setAttribute("uv", new three.InterleavedBufferAttribute(interleaved, 2, 6))
      .setAttribute("color", new three.InterleavedBufferAttribute(interleaved, 4, 8));
    geometry.computeBoundingBox();
    return geometry;
  });

  const images = index.textures.map(({ width, height, pixels }) => {
    const texture = new three.DataTexture(
      new Uint8Array(buffer, start + pixels[0], pixels[1]),
      width,
      height,
    );
    texture.colorSpace = three.SRGBColorSpace;
    texture.generateMipmaps = true;
    texture.minFilter = three.LinearMipmapLinearFilter;
    return texture;
  });

  const surfaces = index.materials.map((material): Surface => {
    // A clone shares its pixels.
    const texture = images[material.texture ?? -1]?.clone() ?? null;
    if (texture) {
      texture.wrapS = wraps[material.wrap[0]] ?? three.RepeatWrapping;
      texture.wrapT = wraps[material.wrap[1]] ?? three.RepeatWrapping;
      texture.magFilter = material.pixelated ? three.NearestFilter : three.LinearFilter;
      texture.needsUpdate = true;
    }
    return { ...material, texture };
  });

  const bounds = new three.Box3();
  const parts = index.parts.map((part) => {
    const geometry = geometries[part.mesh] as three.BufferGeometry;
    const transform = new three.Matrix4().fromArray(part.transform);
    bounds.union((geometry.boundingBox as three.Box3).clone().applyMatrix4(transform));
    return { geometry, surface: surfaces[part.material] as Surface, transform };
  });
  return { parts, surfaces, bounds };
}

async function download(path: string): Promise<Asset> {
  let response = await fetch(path);
  while (response.status === notReady) {
    await response.text();
    await new Promise((resolve) => setTimeout(resolve, askAgainMs));
    response = await fetch(path);
  }
  if (!response.ok || !response.body) throw new Error(await response.text());
  return unpack(
    await new Response(response.body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
  );
}

export class Assets {
  readonly #byPath = new Map<string, Asset | undefined>();
  readonly #failed = new Set<string>();
  readonly #warn: (text: string) => void;

  constructor(warn: (text: string) => void) {
    this.#warn = warn;
  }

  /** Undefined until it has come. */
  get(kind: "model" | "material", id: bigint): Asset | undefined {
    const path = `orrery/${kind}/${id}`;
    if (this.#byPath.has(path)) return this.#byPath.get(path);
    this.#byPath.set(path, undefined);
    download(path).then(
      (asset) => this.#byPath.set(path, asset),
      (error: unknown) => {
        if (!this.#failed.has(path)) this.#warn(`A ${kind} cannot be shown. ${messageOf(error)}`);
        this.#failed.add(path);
        setTimeout(() => this.#byPath.delete(path), afterFailureMs);
      },
    );
    return undefined;
  }
}
