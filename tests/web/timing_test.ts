/** What depends on the clock, with a clock and a server that the test controls. */

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { blend } from "../../web/client/src/blend.ts";
import { Writer } from "../../web/client/src/bytes.ts";
import { Client, Interpolation, type ClientOptions } from "../../web/client/src/index.ts";
import { Layout } from "../../web/client/src/layout.ts";
import { scriptedSockets, type ScriptedSocket } from "./scripted.ts";

interface Game {
  components: { Place: { x: number } };
  resources: object;
  events: object;
  inputs: { Go: object };
}

const place = new Layout(
  { kind: "record", name: "Place", fields: [{ name: "x", type: { kind: "f32" } }] },
  [1],
  0,
);

/** Ten ticks a second. The window is four inputs, and the rate ten a second. */
function welcome(): Uint8Array {
  const out = new Writer().u8(3).text("room").text("kind").text("player").text("session").text("");
  out.integer(0n, 4).integer(1n, 4).varint(0).varint(4).varint(10).float(10, 8);
  out.varint(1).u8(19).text("Place").varint(1).text("x").u8(9).varint(1).float(1, 8);
  return out.varint(0).varint(0).varint(1).u8(19).text("Go").varint(0).integer(0n, 4).finish();
}

/** The entity 0v1 is at `x`. */
function baseline(tick: number, x: number, applied = 0): Uint8Array {
  const out = new Writer()
    .u8(4)
    .varint(tick)
    .integer(BigInt(place.hash(0, 1, [x])), 4);
  return out
    .varint(applied)
    .varint(applied)
    .varint(0)
    .raw(Uint8Array.of(1, 1, 0, 1))
    .varint(2 * x)
    .finish();
}

async function joined(context: TestContext, options: ClientOptions = {}) {
  context.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  context.mock.method(performance, "now", () => Date.now());
  const pass = async (ms: number) => {
    for (let left = ms; left > 0; left -= 10) {
      context.mock.timers.tick(10);
      await Promise.resolve();
    }
  };
  const { sockets, WebSocket } = scriptedSockets();
  const room = new Client<Game>(["ws://one", "https://two"], { ...options, WebSocket }).joinAny();
  const socket = sockets[0] as ScriptedSocket;
  await pass(10);
  socket.receive(welcome());
  socket.receive(baseline(100, 0));
  socket.sent.length = 0;
  return { room, socket, sockets, pass };
}

test("five seconds of silence lose the connection, and the next server is tried", async (context) => {
  const { room, sockets, pass } = await joined(context);
  await pass(4900);
  assert.equal(room.state, "connected");
  await pass(1300);
  assert.equal(room.state, "reconnecting");
  assert.deepEqual(
    sockets.map(({ url, isClosed }) => [url, isClosed]),
    [
      ["ws://one/", true],
      ["wss://two/", false],
    ],
  );
});

test("tries come ever more seldom, and end after the stated time", async (context) => {
  const { room, sockets, pass } = await joined(context, { reconnectForMs: 20_000 });
  const start = Date.now();
  while (room.state !== "closed") {
    sockets.at(-1)?.drop();
    await pass(10);
  }
  assert.ok(Date.now() - start >= 20_000 && Date.now() - start < 23_100);
  assert.ok(sockets.length > 10 && sockets.length < 26, `${sockets.length} tries`);
  assert.match((await room.closed).message, /Gave up after 20 s/);
});

test("inputs keep to the window and the rate, and only so many wait", async (context) => {
  const { room, socket, pass } = await joined(context, { maxKeptInputs: 9 });
  for (let count = 0; count < 9; count++) room.send("Go", {});
  assert.throws(() => room.send("Go", {}), /9 inputs are waiting/);
  assert.equal(socket.sent.length, 4);
  socket.receive(baseline(101, 0, 4));
  assert.equal(socket.sent.length, 4);
  await pass(250);
  assert.equal(socket.sent.length, 6);
  await pass(2000);
  assert.equal(socket.sent.length, 8);
});

test("interpolation runs behind by its delay, holds what stood still, and never overshoots", async (context) => {
  const { room, socket, pass } = await joined(context);
  const smooth = new Interpolation(room, "Place", { delayMs: 200 });
  const jumpy = new Interpolation(room, "Place", { delayMs: 200, isJump: () => true });
  for (const [tick, x] of [
    [102, 0],
    [104, 0],
    [106, 10],
  ] as const) {
    await pass(200);
    socket.receive(baseline(tick, x));
  }
  assert.deepEqual(smooth.get("0v1"), { x: 0 });
  await pass(50);
  assert.equal(smooth.tick(), 104.5);
  assert.deepEqual([smooth.get("0v1"), jumpy.get("0v1")], [{ x: 2.5 }, { x: 0 }]);
  await pass(1000);
  assert.deepEqual([smooth.get("0v1"), jumpy.get("0v1")], [{ x: 10 }, { x: 10 }]);

  // A paused room repeats its tick.
  socket.receive(baseline(106, 10));
  assert.equal(smooth.tick(), 106);
  assert.equal(smooth.get("1v1"), undefined);
});

test("vectors blend by parts, quaternions the short way, and integers not at all", () => {
  const element = { kind: "f32" } as const;
  assert.deepEqual(blend({ kind: "vector", length: 2, element }, [0, 4], [4, 0], 0.25), [1, 3]);
  assert.equal(blend({ kind: "i32" }, 1, 9, 0.9), 1);
  const aboutY = (angle: number) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
  const turned = blend({ kind: "quaternion", length: 4, element }, aboutY(0), aboutY(1.5 * Math.PI), 0.25);
  for (const [at, part] of aboutY(-Math.PI / 8).entries())
    assert.ok(Math.abs(part - ((turned as number[])[at] ?? NaN)) < 1e-9);
});
