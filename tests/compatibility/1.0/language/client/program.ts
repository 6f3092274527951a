/** `node program.js URL ADMIN_TOKEN` uses all of the client, against a new server of `game`. */

import assert from "node:assert/strict";

import {
  Client,
  Interpolation,
  OrreryError,
  type AnySchema,
  type ClientOptions,
  type Components,
  type ConnectionState,
  type EntityId,
  type InterpolationOptions,
  type JoinOptions,
  type NewRoom,
  type Reason,
  type Refusal,
  type Room,
  type RoomFilter,
  type RoomListing,
  type RoomOptions,
  type Schema,
  type Ticket,
  type Unsubscribe,
} from "orrery-client";

import type { Game } from "./game.js";

const [url = "", adminToken = ""] = process.argv.slice(2);

function until<G extends Schema>(room: Room<G>, check: () => unknown): Promise<void> {
  return new Promise((resolve) => {
    if (check()) return resolve();
    const stop: Unsubscribe = room.on("update", () => {
      if (!check()) return;
      stop();
      resolve();
    });
  });
}

/** Asserts what a value holds at least, since a later release may add to it. */
function includes(value: unknown, wanted: unknown): void {
  if (typeof wanted !== "object" || !wanted) return assert.equal(value, wanted);
  if (Array.isArray(wanted)) assert.equal((value as unknown[]).length, wanted.length);
  for (const [key, part] of Object.entries(wanted)) includes((value as Record<string, unknown>)[key], part);
}

const failsWith = (reason: Reason) => (error: unknown) =>
  error instanceof OrreryError && error.reason === reason;

includes(await (await fetch(new URL("game.json", url))).json(), {
  title: "game",
  kinds: [
    {
      name: "yard",
      doc: "For two.",
      capacity: 2,
      spectators: 4,
      made_by_clients: true,
      options: [
        { name: "size", doc: "Of the yard", default: 4, min: 1, max: 9 },
        { name: "mood", default: "calm", choices: ["calm", "wild"] },
      ],
    },
    { name: "cellar", made_by_clients: false, options: [] },
  ],
  controls: [
    {
      input: "Walk",
      label: "Step",
      axes: [{ field: "x", negative: ["KeyA", "ArrowLeft"], positive: ["KeyD"] }],
    },
    { input: "Walk", every: 0.2, point: "to", target: "whom", values: { x: 1 } },
    { input: "Draw", keys: ["Enter"], text: "card" },
  ],
  defaults: { Draw: { card: "ace" } },
  score: { component: "Record", field: "visits" },
  camera: "follow",
});

// Joining

const settings: ClientOptions = {
  reconnectForMs: 120_000,
  silenceMs: 120_000,
  maxKeptInputs: 100,
  maxMessageBytes: 1000,
  WebSocket,
};
const ann = new Client<Game>([new URL(url)], { ...settings, name: "Ann" });
const bob = new Client<Game>(url, settings);
bob.name = "Bob";

const options: RoomOptions = { size: 5 };
const filter: RoomFilter = { kind: "yard", options };
const wanted: NewRoom = { ...filter, room: "lawn", isPrivate: false };
const room = ann.create(wanted);
const states: ConnectionState[] = [room.state];
const tickets: Ticket[] = [];
room.on("state", (state) => states.push(state));
room.on("welcome", (ticket, guestKey) => tickets.push(ticket) && guestKey.length);
assert.equal(await room.ready, room);
includes(room, { name: "lawn", kind: "yard", tickRate: 60, ticket: tickets[0] });
assert.ok(room.player && room.me && room.tick > 0 && ann.token);
const me: EntityId = room.me;

const rival = await bob.joinAny(filter).ready;
const asSpectator: JoinOptions = { spectates: true };
const watcher: Room<AnySchema> = await new Client(url, settings).join("lawn", asSpectator).ready;
includes([rival, watcher], [{ name: "lawn" }, { me: null, player: "" }]);
await assert.rejects(new Client(url, settings).join("lawn").ready, failsWith("full"));
await assert.rejects(new Client(url, settings).spectate("moon").ready, failsWith("unknown_room"));

// The view

const names: string[] = [];
room.onAdd("PlayerBadge", (_, badge) => names.push(badge.name));
await until(room, () => names.length === 2);
assert.deepEqual(names, ["Ann", "Bob"]);
assert.equal([...room.each("Hand")].length, 1);
const own: Components<Game> | undefined = room.entities.get(me);
includes(own, { Record: { visits: 1 }, Hand: { gold: 0n, cards: [], best: null }, Secret: undefined });

const seen: unknown[] = [];
room.on("enter", () => seen.push("enter"));
room.on("exit", () => seen.push("exit"));
room.onRemove("Lamp", (_, last) => seen.push(last.is_lit));
room.send("Flip", {});
await until(room, () => seen.length === 1);
room.send("Flip", {});
await until(room, () => seen.length === 3);
assert.deepEqual(seen.splice(0), ["enter", true, "exit"]);

// Inputs and events

const easing: InterpolationOptions<Game["components"]["Place"]> = { delayMs: 0, isJump: () => false };
const places = new Interpolation(room, "Place", easing);
const refusals: Refusal[] = [];
const events: string[] = [];
room.onChange("Place", (entity, place, before) => seen.push([entity, before.at[0], place.at[0]]));
room.onEvent("Hint", (hint) => seen.push(hint.words));
room.on("refused", (refusal) => refusals.push(refusal));
rival.on("event", (type) => events.push(type));

const walk = room.send("Walk", { x: 1, to: [0, 0, 0], whom: rival.me });
await until(room, () => room.applied === walk);
const joker = room.send("Draw", { gold: 0n, card: "joker" });
const last = room.send("Draw", { gold: 2n ** 60n, card: "king" });
assert.ok(room.pending >= 2);
await until(room, () => room.durable === last);
await until(rival, () => events.length);
assert.deepEqual(seen, [[me, 0, 1], "play it"]);
assert.deepEqual(events, ["Drew"]);
includes(refusals, [{ number: joker, reason: "no jokers" }]);
assert.deepEqual(room.get(me, "Hand"), { gold: 2n ** 60n, cards: ["king"], best: 1 });
assert.ok(places.tick() <= room.tick);
assert.deepEqual(places.get(me, room.tick), { at: [1, 0, 0] });
places.stop();
// @ts-expect-error There is no such input.
assert.throws(() => room.send("Fly", {}), TypeError);
assert.throws(() => room.send("Draw", { gold: 0n, card: "x".repeat(1000) }), RangeError);

const skies: unknown[] = [];
room.onResource("Weather", (weather) => skies.push(weather?.sky));
const headers = { Authorization: `Bearer ${adminToken}` };
await fetch(new URL("admin/input?room=lawn&type=Rain", url), { method: "POST", headers, body: "{}" });
await until(room, () => room.resources.Weather?.sky === "rain");
assert.deepEqual(skies, ["rain"]);
let listed: RoomListing[] = [];
while (!listed[0]?.isLocked) listed = await ann.rooms(filter);
includes(listed, [
  { name: "lawn", kind: "yard", players: 2, capacity: 2, options: { size: 5, mood: "calm" } },
]);

// Going and coming back

const ticket = JSON.parse(JSON.stringify(room.ticket)) as Ticket;
room.disconnect();
assert.equal((await room.closed).reason, "disconnected");
assert.deepEqual(states, ["connecting", "connected", "closed"]);
const resumed = await ann.resume(ticket).ready;
assert.equal(resumed.me, me);
resumed.send("Travel", {});
await until(resumed, () => resumed.kind === "cellar");
assert.equal(resumed.name, "below");
assert.equal((await resumed.leave()).reason, "left");

const again = await new Client<Game>(url, { ...settings, token: ann.token }).join("w0").ready;
assert.equal(again.player, room.player);
assert.equal(again.get(again.me, "Record")?.visits, 12);
await Promise.all([again.leave(), rival.leave(), watcher.leave()]);
