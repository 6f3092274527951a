/** The client against the real server. */

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Client, type EntityId, type Refusal, type Room, type Ticket } from "../../web/client/src/index.ts";
import { patienceMs, Server, until } from "./support.ts";

interface Yard {
  components: {
    Tally: { count: number };
    Vault: { gold: bigint; debt: bigint };
    Lamp: { is_lit: boolean };
    Switch: { lamp: EntityId | null };
    PlayerBadge: { name: string };
  };
  resources: { Weather: { sky: string } };
  events: { Said: { who: EntityId; words: string } };
  inputs: Record<string, object>;
}

async function yard(context: TestContext, store = false) {
  const server = await Server.start(context, "tests/web/games/yard", { store });
  const client = (name: string) => new Client<Yard>(server.url, { name, reconnectForMs: patienceMs });
  const enter = (room: Room<Yard>) => {
    context.after(() => room.disconnect());
    return room.ready;
  };
  return { server, client, enter };
}

/** What the callbacks of a component have told. They must add up to the view after every update. */
function journal(room: Room<Yard>, name: keyof Yard["components"]): string[] {
  const lines: string[] = [];
  const told = new Map<EntityId, unknown>();
  room.onAdd(name, (entity, value) => {
    assert.ok(!told.has(entity));
    told.set(entity, value);
    lines.push(`add ${entity}`);
  });
  room.onChange(name, (entity, value, before) => {
    assert.deepEqual(before, told.get(entity));
    told.set(entity, value);
    lines.push(`change ${entity}`);
  });
  room.onRemove(name, (entity) => {
    assert.ok(told.delete(entity));
    lines.push(`remove ${entity}`);
  });
  room.on("update", () => assert.deepEqual(told, new Map(room.each(name))));
  return lines;
}

const first = <T>([item]: Iterable<T>) => item;

test("rooms are made, listed, filtered, joined and watched", async (context) => {
  const { client, enter } = await yard(context);
  await enter(client("Ann").create({ room: "open", options: { size: 5, mood: "wild" } }));
  await enter(client("Bob").create({ room: "hidden", isPrivate: true }));
  assert.deepEqual(await client("").rooms({ options: { size: 5 } }), [
    {
      name: "open",
      kind: "yard",
      players: 1,
      capacity: 2,
      isLocked: false,
      options: { size: 5, mood: "wild" },
    },
  ]);
  assert.ok((await client("").rooms()).every((room) => room.name !== "hidden"));

  const cy = await enter(client("Cy").joinAny({ options: { mood: "wild" } }));
  assert.equal(cy.name, "open");
  await assert.rejects(enter(client("Di").join("open")), { reason: "full" });
  await assert.rejects(enter(client("Di").join("nowhere")), { reason: "unknown_room" });

  const watcher = await enter(client("Di").spectate("open"));
  await until(() => [...watcher.each("PlayerBadge")].length === 2);
  assert.deepEqual([watcher.me, first(watcher.each("Vault"))], [null, undefined]);
  assert.throws(() => watcher.send("Flip", {}), /spectator/);
  assert.equal((await cy.leave()).reason, "left");
  await until(() => !watcher.entities.has(cy.me ?? ""));
});

test("inputs are exact, checked on both sides, and refused with a reason", async (context) => {
  const { client, enter } = await yard(context);
  const room = await enter(client("Ann").joinAny());
  const refusals: Refusal[] = [];
  const said: unknown[] = [];
  room.on("refused", (refusal) => refusals.push(refusal));
  room.onEvent("Said", (event) => said.push(event));

  assert.throws(() => room.send("Jump", {}), /no input "Jump".*Count/);
  assert.throws(() => room.send("Count", { by: 256 }), /Count.by must be a whole number from 0 to 255/);
  assert.throws(() => room.send("Count", { bye: 1 }), /no field "bye"/);
  assert.throws(() => room.send("Deposit", { gold: 2 ** 60 }), /a bigint/);
  assert.throws(() => room.send("Say", { words: "a".repeat(17000) }), /over the limit of 16384/);

  const vault = { gold: 2n ** 63n - 1n, debt: -(2n ** 53n) - 1n };
  room.send("Deposit", vault);
  const tooMuch = room.send("Count", { by: 10 });
  const last = room.send("Say", { words: "\ufeffgrüß 🐇" });
  await until(() => room.applied === last);
  assert.deepEqual(room.get(room.me, "Vault"), vault);
  assert.deepEqual(said, [{ who: room.me, words: "\ufeffgrüß 🐇" }]);
  assert.deepEqual(
    refusals.map(({ number }) => number),
    [tooMuch],
  );
  assert.match(refusals[0]?.reason ?? "", /Count.by .* 10/);
  assert.deepEqual(room.resources.Weather, { sky: "sun" });
});

test("cases 20 and 22: a reference waits for its target, and a reused index is another entity", async (context) => {
  const { client, enter } = await yard(context);
  const room = await enter(client("Ann").joinAny());
  const [lamps, switches] = [journal(room, "Lamp"), journal(room, "Switch")];
  const link = () => first(room.each("Switch"))?.[1].lamp;
  assert.equal(link(), null);

  room.send("Flip", {});
  const [lamp] = await until(() => first(room.each("Lamp")));
  assert.equal(link(), lamp);

  room.send("Renew", {});
  await until(() => !room.entities.has(lamp));
  const [renewed] = await until(() => first(room.each("Lamp")));
  assert.equal(parseInt(renewed), parseInt(lamp));
  assert.deepEqual(lamps, [`add ${lamp}`, `remove ${lamp}`, `add ${renewed}`]);
  assert.equal(link(), null);
  assert.deepEqual(
    switches.map((line) => line.split(" ")[0]),
    ["add", "change", "change"],
  );
});

test("a move to another room replaces every entity, and inputs go on", async (context) => {
  const { client, enter } = await yard(context);
  const room = await enter(client("Ann").joinAny());
  const switches = journal(room, "Switch");
  const [same] = first(room.each("Switch")) ?? [];
  room.send("Count", { by: 2 });
  room.send("Travel", {});
  await until(() => room.name === "far");
  assert.deepEqual(switches, [`add ${same}`, `remove ${same}`, `add ${same}`]);
  const last = room.send("Count", { by: 3 });
  await until(() => room.durable === last);
  assert.deepEqual(room.get(room.me, "Tally"), { count: 5 });
});

test("each input applies once across a crash, and callbacks tell only the difference", async (context) => {
  const { server, client, enter } = await yard(context, true);
  const room = await enter(client("Ann").joinAny());
  const { me } = room;
  const switches = journal(room, "Switch");
  journal(room, "Tally");
  const states: string[] = [];
  room.on("state", (state) => states.push(state));

  for (let count = 0; count < 200; count++) room.send("Count", { by: 1 });
  await until(() => room.durable > 0);
  await server.kill();
  await until(() => room.state === "reconnecting");
  room.send("Count", { by: 7 });
  await server.run();
  await until(() => room.pending === 0);
  assert.deepEqual([room.me, room.get(me, "Tally"), switches.length], [me, { count: 207 }, 1]);
  assert.deepEqual(states.slice(0, 2), ["reconnecting", "connected"]);
});

test("a ticket resumes the seat in a new client, and a guest's key the identity", async (context) => {
  const { client, enter } = await yard(context);
  const ann = client("Ann");
  const before = await enter(ann.joinAny());
  before.send("Count", { by: 1 });
  await until(() => before.pending === 0);

  const ticket = JSON.parse(JSON.stringify(before.ticket)) as Ticket;
  const after = await enter(client("").resume(ticket));
  assert.equal((await before.closed).reason, "replaced");
  assert.deepEqual([after.me, after.send("Count", { by: 1 })], [before.me, 2]);
  await after.leave();
  await assert.rejects(enter(client("").resume(ticket)), { reason: "expired" });
  assert.equal((await enter(ann.joinAny())).player, before.player);
});

test("a server that is down is passed over, and none at all is a clear error", async (context) => {
  const [down, up] = [await yard(context), await yard(context)];
  await down.server.kill();
  await assert.rejects(down.client("Ann").rooms(), { reason: "unreachable" });
  assert.throws(() => new Client("localhost:7477"), /Give one like/);
  const room = await up.enter(new Client<Yard>([down.server.url, up.server.url]).joinAny());
  assert.equal(room.state, "connected");
});
