/** Gives the client's decoders damaged copies of the recorded exchanges. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Reader } from "../../web/client/src/bytes.ts";
import { badData, OrreryError } from "../../web/client/src/errors.ts";
import { Layout } from "../../web/client/src/layout.ts";
import { Message, readGoodbye, readRooms, readWelcome } from "../../web/client/src/messages.ts";
import { Mirror } from "../../web/client/src/mirror.ts";
import { root } from "./support.ts";

const folder = join(root, "tests/compatibility/1.0/protocol");
const seed = Number(process.env.ORRERY_FUZZ_SEED ?? 1);
const seconds = Number(process.env.ORRERY_FUZZ_SECONDS ?? 0);
const shortRun = 5000;

let state = seed;
function below(bound: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}

function pick<T>(items: readonly T[]): T {
  return items[below(items.length)] as T;
}

/** What the server sends in each exchange. */
const connections = readdirSync(folder)
  .filter((name) => name.endsWith(".json"))
  .sort()
  .map((name) => {
    const { steps } = JSON.parse(readFileSync(join(folder, name), "utf8")) as {
      steps: { receive?: string }[];
    };
    return steps.flatMap(({ receive }) => (receive ? [[...Buffer.from(receive, "hex")]] : []));
  });

function damaged(message: readonly number[]): number[] {
  const at = below(message.length);
  const donor = pick(pick(connections));
  const from = below(donor.length);
  const [removed, added] = pick<[number, number[]]>([
    [1, [below(22)]],
    [1, [((message[at] ?? 0) + pick([1, 255])) % 256]],
    [1, [(message[at] ?? 0) ^ (1 << below(8))]],
    [1, [...Array<number>(below(10)).fill(255), below(128)]],
    [4, Array<number>(4).fill(pick([0, 255]))],
    [1 + below(8), []],
    [below(8), donor.slice(from, from + below(40))],
  ]);
  return [...message.slice(0, at), ...added, ...message.slice(at + removed)];
}

/** Rows hash to 0 in this test, so this is the right hash for any update. */
function withZeroHash(update: Uint8Array): Uint8Array {
  const tickEnd = 1 + update.findIndex((byte) => byte < 128);
  return update.fill(0, tickEnd, tickEnd + 4);
}

function follow(messages: readonly number[][]): void {
  let welcome, mirror;
  for (const [kind, ...rest] of messages) {
    const body = Uint8Array.from(rest);
    if (kind === Message.welcome) welcome = readWelcome(new Reader(body));
    else if (kind === Message.goodbye) readGoodbye(new Reader(body));
    else if (kind === Message.rooms) readRooms(new Reader(body));
    else {
      if (kind === Message.baseline && welcome) mirror = new Mirror(welcome);
      (mirror ?? badData("it has no baseline")).apply(new Reader(withZeroHash(body)), () => false);
    }
  }
}

test("a damaged message is taken, or refused as bad data", (context) => {
  Layout.prototype.hash = () => 0;
  const end = performance.now() + 1000 * seconds;
  let tried = 0;
  let accepted = 0;
  for (; tried < shortRun || performance.now() < end; tried++) {
    const messages = [...pick(connections)];
    for (let left = 1 + below(2); left > 0; left--) {
      const at = below(messages.length);
      messages[at] = damaged(messages[at] ?? []);
    }
    try {
      follow(messages);
      accepted++;
    } catch (error) {
      if (error instanceof OrreryError && error.reason === "bad_data") continue;
      const input = messages.map((message) => Buffer.from(message).toString("hex")).join("\n");
      assert.fail(`${String(error)}, with ORRERY_FUZZ_SEED=${seed}, on this input:\n${input}`);
    }
  }
  context.diagnostic(`Accepted ${accepted} of ${tried} damaged inputs`);
  assert.ok(accepted > tried / 25 && accepted < tried);
});
