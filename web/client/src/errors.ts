/** The reasons of a goodbye, from number 1. */
export const goodbyeReasons = [
  "stopping",
  "wrong_version",
  "bad_message",
  "unknown_room",
  "room_failed",
  "full",
  "unauthorised",
  "expired",
  "replaced",
  "removed",
  "too_fast",
  "too_slow",
  "unavailable",
  "refused",
  "left",
  "elsewhere",
] as const;

/** Why a connection has ended: the server's goodbye, or one of the client's own reasons. */
export type Reason =
  | (typeof goodbyeReasons)[number]
  /** No server answers. */
  | "unreachable"
  /** The server sent what the protocol does not allow, or the mirror's hash differs from the server's. */
  | "bad_data"
  /** `Room.disconnect` was called. */
  | "disconnected"
  /** A goodbye that this version does not know. */
  | "unknown";

export class OrreryError extends Error {
  override name = "OrreryError";
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function badData(what: string): never {
  throw new OrreryError("bad_data", `The server sent bad data: ${what}.`);
}
