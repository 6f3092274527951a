/** Values in words, for people. */

import type { GameRoom } from "./game.ts";

const mostElements = 8;

export function nameOf(room: GameRoom, entity: string): string {
  return room.get(entity, "PlayerBadge")?.name || room.get(entity, "Name")?.text || entity;
}

export function fieldsOf(record: unknown): [string, unknown][] {
  return Object.entries(record ?? {}).map(([name, value]) => [name.replaceAll("_", " "), value]);
}

/** With a room, an entity that has a name stands as that. */
export function wording(value: unknown, room?: GameRoom): string {
  if (typeof value === "string") return room ? nameOf(room, value) : value;
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  if (typeof value === "bigint") return String(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null || value === undefined) return "none";
  if (Array.isArray(value)) {
    const shown = value.slice(0, mostElements).map((each) => wording(each, room));
    return `(${shown.join(", ")}${value.length > mostElements ? ", …" : ""})`;
  }
  return fieldsOf(value)
    .map(([name, field]) => `${name} ${wording(field, room)}`)
    .join(" · ");
}
