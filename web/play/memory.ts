import type { Ticket } from "../client/src/index.ts";

/** What outlasts a reload. Each tab has its own, and so is a player of its own. */
interface Memory {
  name?: string;
  guestKey?: string;
  jwt?: string;
  ticket?: Ticket;
}

const key = "orrery";

export function recall(): Memory {
  return JSON.parse(sessionStorage.getItem(key) ?? "{}") as Memory;
}

export function remember(changes: Memory): void {
  sessionStorage.setItem(key, JSON.stringify({ ...recall(), ...changes }));
}
