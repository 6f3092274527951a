// The players of bench/network/socket_row.cpp, on Colyseus's own client.

import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "@colyseus/sdk";
import { obey } from "./commands.ts";

interface State {
  bodies: Map<string, { x: number; y: number; z: number; label: number }>;
}

const count = 500;
const tickMs = 50;
const bots: Room<unknown, State>[] = [];
let round = 0;
let updates = 0;

const aimOf = (label: number, at: number): number[] =>
  [0, 1, 2].map((axis) => 40 * Math.sin(label + axis + at * (0.005 + 0.001 * ((label + axis) % 7))));

const hasArrived = ({ state }: Room<unknown, State>): boolean =>
  state.bodies.size === 10 &&
  [...state.bodies.values()].every(({ x, y, z, label }) =>
    aimOf(label, round - 1).every((aim, axis) => Math.abs(aim - [x, y, z][axis]) < 0.001),
  );

await obey({
  async join(port) {
    const client = new Client(`ws://127.0.0.1:${port}`);
    while (bots.length < count) {
      const bot = await client.joinOrCreate<State>("chase", { label: bots.length });
      bot.onStateChange(() => updates++);
      bots.push(bot);
    }
    return new Set(bots.map((bot) => bot.roomId)).size;
  },

  /** Each bot sends one input a round, and their times are spread over it. Gives the updates that came. */
  async play(rounds) {
    const start = performance.now();
    const aim = new Float32Array(3);
    const bytes = new Uint8Array(aim.buffer);
    updates = 0;
    for (let i = 0; i < rounds; i++, round++) {
      for (const [label, bot] of bots.entries()) {
        const wait = start + i * tickMs + Math.floor((label * tickMs) / count) - performance.now();
        if (label === 0 || (wait > 0 && label % (count / tickMs) === 0)) await sleep(Math.max(wait, 0));
        aim.set(aimOf(label, round));
        bot.sendBytes(0, bytes);
      }
    }
    return updates;
  },

  /** Gives how many bots see their whole room at its last aims, after waiting that many seconds at most. */
  async settle(seconds) {
    const deadline = performance.now() + 1000 * seconds;
    while (!bots.every(hasArrived) && performance.now() < deadline) await sleep(tickMs);
    return bots.filter(hasArrived).length;
  },
});
