/** `/status.json`. Private rooms, seats, errors and admin inputs come only with the token. */

export interface RoomReport {
  name: string;
  kind: string;
  state: "running" | "paused" | "sleeping" | "failed" | "unloaded" | "elsewhere";
  node: string | null;
  is_private: boolean;
  players: number;
  capacity: number;
  spectators: number;
  tick: number;
  entities: number;
  tick_seconds: number;
  longest_tick_seconds: number;
  error?: string | null;
  seats?: { id: string; name: string; is_away: boolean }[];
}

export interface Report {
  title: string;
  node: string;
  nodes: { id: string; load: number; is_self: boolean }[];
  connections: number;
  players: number;
  spectators: number;
  round_seconds: number;
  tick_lag_seconds: number;
  store: { lag_seconds: number; error: string | null } | null;
  has_admin: boolean;
  admin_inputs?: { name: string; example: unknown }[];
  rooms: RoomReport[];
}
