export type { Unsubscribe } from "./callbacks.ts";
export { Client, type ClientOptions, type Filter, type NewRoom, type Role } from "./client.ts";
export { OrreryError, type Reason } from "./errors.ts";
export { Interpolation, type InterpolationOptions } from "./interpolation.ts";
export type { RoomListing, RoomOptions } from "./messages.ts";
export type { EntityId } from "./read_value.ts";
export type { Refusal, Room, State, Ticket, Topics } from "./room.ts";
export type { NamedType, Type } from "./types.ts";
export type { AnySchema, Components, Schema } from "./view.ts";
