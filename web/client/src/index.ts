export type { Unsubscribe } from "./callbacks.ts";
export { Client, type ClientOptions, type JoinOptions, type NewRoom, type RoomFilter } from "./client.ts";
export { OrreryError, type Reason } from "./errors.ts";
export { Interpolation, type InterpolationOptions } from "./interpolation.ts";
export type { RoomListing, RoomOptions } from "./messages.ts";
export type { EntityId } from "./read_value.ts";
export type { ConnectionState, Refusal, Room, Ticket } from "./room.ts";
export type { AnySchema, Components, Schema } from "./view.ts";
