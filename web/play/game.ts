/** What the page knows of any game: `/game.json`, and the engine's own components. */

import type { EntityId, Room } from "../client/src/index.ts";

export interface Option {
  name: string;
  doc: string;
  default: unknown;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface Kind {
  name: string;
  doc: string;
  capacity: number;
  made_by_clients: boolean;
  options: Option[];
}

export interface Binding {
  input: string;
  label: string;
  keys: string[];
  values: Record<string, unknown>;
  axes: { field: string; negative: string[]; positive: string[] }[];
  point: string;
  target: string;
  text: string;
  every: number;
}

export interface Description {
  title: string;
  kinds: Kind[];
  controls: Binding[];
  /** Of each input. */
  defaults: Record<string, object>;
  score: { component: string; field: string } | null;
  camera: "fixed" | "follow";
}

export type Vec3 = [number, number, number];
export type Vec4 = [number, number, number, number];

export interface Drawn {
  model: { value: bigint };
  tint: Vec4;
  material: { value: bigint };
  hidden: boolean;
  unlit: boolean;
  casts_shadow: boolean;
  faces_camera: boolean;
}

export interface Camera {
  eye: Vec3;
  target: Vec3;
  fov_degrees: number;
  active: boolean;
  orthographic_height: number;
}

export interface Light {
  direction: Vec3;
  colour: Vec3;
  ambient: Vec3;
  active: boolean;
}

type Others = Record<string, unknown>;

export interface AnyGame {
  components: Others & {
    Name: { text: string };
    Transform: { position: Vec3; rotation: Vec4; scale: Vec3 };
    WorldTransform: { matrix: [Vec3, Vec3, Vec3, Vec3] };
    Parent: { entity: EntityId | null };
    Drawn: Drawn;
    Camera: Camera;
    Light: Light;
    PlayerBadge: { name: string; is_away: boolean };
  };
  resources: Others & { Camera: Camera; Light: Light };
  events: Others;
  inputs: Others;
}

export type GameRoom = Room<AnyGame>;

/** The engine's types that the picture or the labels show. */
export const pictured = new Set([
  "Transform",
  "WorldTransform",
  "Parent",
  "Children",
  "Drawn",
  "Camera",
  "Light",
  "PlayerBadge",
]);
