/** `/status.json`. Private rooms, seats, errors and admin inputs come only with the token. */

export interface RoomReport {
  name: string;
  kind: string;
  state: "running" | "paused" | "sleeping" | "failed" | "unloaded" | "elsewhere";
  node: string;
  is_private: boolean;
  players: number;
  capacity: number;
  spectators: number;
  tick: number;
  entities: number;
  tick_ms: number;
  longest_tick_ms: number;
  error?: string;
  seats?: { id: string; name: string; away: boolean }[];
}

export interface Report {
  title: string;
  node: string;
  nodes: { id: string; load: number; is_self: boolean }[];
  connections: number;
  players: number;
  spectators: number;
  tick_ms: number;
  lag_ms: number;
  store: { lag_ms: number; trouble: string } | null;
  admin: boolean;
  admin_inputs?: { name: string; example: unknown }[];
  rooms: RoomReport[];
}
