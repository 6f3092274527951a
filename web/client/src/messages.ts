/** Every message but the updates. */

import { Reader, Writer } from "./bytes.ts";
import { badData, goodbyeReasons, OrreryError } from "./errors.ts";
import { Layout } from "./layout.ts";
import { readEntity, type EntityId } from "./read_value.ts";
import { readNamedType, type NamedType } from "./types.ts";

export const Message = {
  hello: 1,
  goodbye: 2,
  welcome: 3,
  baseline: 4,
  delta: 5,
  input: 6,
  leave: 7,
  rooms: 8,
} as const;

const version = 1;
const wants = ["list", "any", "named", "new", "resume"] as const;

/** Values of a game's parameters, by name. */
export type RoomOptions = Readonly<Record<string, unknown>>;

export interface Hello {
  want: (typeof wants)[number];
  spectates?: boolean;
  isPrivate?: boolean;
  room?: string;
  kind?: string;
  options?: RoomOptions;
  name?: string;
  token?: string;
}

export interface RoomListing {
  name: string;
  kind: string;
  players: number;
  capacity: number;
  isLocked: boolean;
  options: RoomOptions;
}

export interface Welcome {
  room: string;
  kind: string;
  player: string;
  session: string;
  guestKey: string;
  entity: EntityId | null;
  lastInput: number;
  inputWindow: number;
  inputRate: number;
  tickRate: number;
  components: Layout[];
  resources: Layout[];
  events: NamedType[];
  inputs: NamedType[];
  /** Four bytes for each input, which are sent back with it. */
  shapes: Uint8Array[];
}

export function writeHello(hello: Hello): Uint8Array<ArrayBuffer> {
  const options = Object.entries(hello.options ?? {}).filter(([, value]) => value !== undefined);
  const out = new Writer().u8(Message.hello).varint(version).u8(wants.indexOf(hello.want));
  out.u8((hello.spectates ? 1 : 0) | (hello.isPrivate ? 2 : 0));
  out.text(hello.room ?? "").text(hello.kind ?? "");
  out.varint(options.length);
  for (const [name, value] of options)
    out.text(name).text(typeof value === "bigint" ? String(value) : JSON.stringify(value));
  out.text(hello.name ?? "").text(hello.token ?? "");
  return out.finish();
}

export function readGoodbye(input: Reader): OrreryError {
  return new OrreryError(goodbyeReasons[input.u8() - 1] ?? "unknown", input.text());
}

export function readWelcome(input: Reader): Welcome {
  const layouts = () =>
    input
      .list(() => ({ type: readNamedType(input), precisions: input.list(() => input.f64()) }))
      .map(({ type, precisions }, place) => new Layout(type, precisions, place));
  const welcome: Welcome = {
    room: input.text(),
    kind: input.text(),
    player: input.text(),
    session: input.text(),
    guestKey: input.text(),
    entity: readEntity(input),
    lastInput: input.varint(),
    inputWindow: input.varint(),
    inputRate: input.varint(),
    tickRate: input.f64(),
    components: layouts(),
    resources: layouts(),
    events: input.list(() => readNamedType(input)),
    inputs: input.list(() => readNamedType(input)),
    shapes: [],
  };
  welcome.shapes = welcome.inputs.map(() => Uint8Array.of(input.u8(), input.u8(), input.u8(), input.u8()));
  input.end();
  for (const list of [welcome.components, welcome.resources]) {
    if (new Set(list.map(({ type }) => type.name)).size < list.length) badData("a type is listed twice");
  }
  return welcome.tickRate > 0 && welcome.tickRate < Infinity
    ? welcome
    : badData("the tick rate is impossible");
}

export function readRooms(input: Reader): RoomListing[] {
  const rooms = input.list(() => ({
    name: input.text(),
    kind: input.text(),
    players: input.varint(),
    capacity: input.varint(),
    isLocked: input.u8() === 1,
    options: Object.fromEntries(input.list(() => [input.text(), optionValue(input.text())] as const)),
  }));
  input.end();
  return rooms;
}

/** Text may go without quotes. */
function optionValue(text: string): unknown {
  if (/^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text))) return BigInt(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
