/** Replays the exchanges that every client must pass. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { goodbyeReasons } from "../../web/client/src/errors.ts";
import { Client, OrreryError, type Room, type RoomOptions } from "../../web/client/src/index.ts";
import { scriptedSockets } from "./scripted.ts";
import { root, until } from "./support.ts";

interface Exchange {
  join: {
    want: number;
    room?: string;
    kind?: string;
    name?: string;
    token?: string;
    options?: RoomOptions;
    spectates?: boolean;
    private?: boolean;
  };
  steps: {
    sent?: string;
    receive?: string;
    fails?: boolean;
    input?: { type: string; value: unknown };
    leave?: boolean;
    drop?: boolean;
    expect?: Record<string, unknown>;
    ends?: number;
    rooms?: unknown;
  }[];
}

const folder = join(root, "tests/compatibility/1.0/protocol");

/** Integers that a double cannot hold become bigints. */
function readExchange(name: string): Exchange {
  return JSON.parse(
    readFileSync(join(folder, name), "utf8"),
    (_, value: unknown, at?: { source?: string }) =>
      !Number.isSafeInteger(value) && /^-?\d+$/.test(at?.source ?? "") ? BigInt(at?.source ?? "") : value,
  ) as Exchange;
}

/** The value as the file would have it, where the two mean the same. */
function asWritten(value: unknown, written: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    return typeof written === "number" && !Number.isSafeInteger(value) && Math.fround(written) === value
      ? written
      : value;
  }
  if (typeof value !== "object" || !value) return value;
  const part = (held: unknown, key: string | number) =>
    asWritten(held, (written as Record<string, unknown> | null)?.[key]);
  if (Array.isArray(value)) return value.map(part);
  return Object.fromEntries(Object.entries(value).map(([key, held]) => [key, part(held, key)]));
}

function enter(
  client: Client,
  { want, room = "", kind, options, token = "", ...flags }: Exchange["join"],
): Room {
  const spectates = flags.spectates;
  if (want === 1) return client.joinAny({ kind, options, spectates });
  if (want === 2) return client.join(room, { spectates });
  if (want === 3) return client.create({ room, kind, options, spectates, isPrivate: flags.private });
  return client.resume({ room, session: token });
}

const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
assert.ok(names.length > 0);

for (const name of names) {
  test(name, async (context) => {
    const { join, steps } = readExchange(name);
    const { sockets, WebSocket } = scriptedSockets();
    const client = new Client("ws://scripted", { name: join.name, token: join.token, WebSocket });
    if (join.want === 0) {
      const [hello, answer] = steps;
      const rooms = client.rooms({ kind: join.kind, options: join.options });
      assert.equal(await until(() => sockets[0]?.sent[0]), hello?.sent);
      sockets[0]?.receive(Buffer.from(answer?.receive ?? "", "hex"));
      const listed = (await rooms).map(({ isLocked, ...rest }) => ({ ...rest, locked: isLocked }));
      return assert.deepEqual(listed, answer?.rooms);
    }
    const room = enter(client, join);
    context.after(() => room.disconnect());

    let events: unknown[] = [];
    let ended: OrreryError | undefined;
    room.on("event", (type, value) => events.push({ type, value }));
    room.onEvent("InputRefused", (value) => events.push({ type: "InputRefused", value }));
    void room.closed.then((why) => (ended = why));
    const socket = () => until(() => sockets.find((each) => !each.isClosed || each.sent.length > 0));

    for (const [at, step] of steps.entries()) {
      const where = `step ${at}`;
      if (step.sent) {
        const { sent } = await socket();
        assert.equal(await until(() => sent.shift()), step.sent.replaceAll(" ", ""), where);
      } else if (step.receive !== undefined) {
        const current = await socket();
        events = [];
        current.receive(Buffer.from(step.receive.replaceAll(" ", ""), "hex"));
        await Promise.resolve();
        assert.equal(ended?.reason === "bad_data", !!step.fails, `${where}: ${ended?.message}`);
      } else if (step.input) {
        room.send(step.input.type, step.input.value);
      } else if (step.leave) {
        void room.leave();
      } else if (step.drop) {
        (await socket()).drop();
      } else if (step.expect) {
        const { tick, applied, durable, resources } = room;
        const seen = {
          tick,
          applied,
          durable,
          resources,
          events,
          entities: Object.fromEntries(room.entities),
        };
        const expected = { ...(asWritten(seen, step.expect) as object), ...step.expect };
        assert.deepEqual(asWritten(seen, step.expect), expected, where);
      } else {
        assert.ok(step.ends, `${where} is of no known kind`);
        assert.equal((await room.closed).reason, goodbyeReasons[step.ends - 1], where);
      }
    }
    assert.deepEqual(
      sockets.flatMap((each) => each.sent),
      [],
      "The client sent more",
    );
  });
}
