// Tracks and encodes the moves in a file that bench/network/motion.cpp wrote.
// Usage: node encode.ts FILE STEP, where STEP is the precision, or 0 for exact floats.

import { readFileSync } from "node:fs";
import { Decoder, Encoder, StateView, schema, t } from "@colyseus/schema";
import { obey } from "./commands.ts";

const file = readFileSync(process.argv[2]);
const step = Number(process.argv[3]);

let offset = file.byteOffset;
function take<List>(Kind: new (buffer: ArrayBuffer, offset: number, length: number) => List): List {
  const length = new Uint32Array(file.buffer, offset, 1)[0];
  const list = new Kind(file.buffer, offset + 4, length);
  offset += 4 + 4 * length;
  return list;
}
const [size, players, frameCount] = take(Uint32Array);
// Who comes into a view and who leaves it is given, so Colyseus is not charged for finding that out.
const frames = Array.from({ length: frameCount }, () => ({
  moved: take(Uint32Array),
  places: take(Float32Array),
  shown: take(Uint32Array),
  hidden: take(Uint32Array),
}));

// An int16 is as small as `t.quantized`, and takes less arithmetic.
const axis = step > 0 ? t.int16 : t.float32;
const Body = schema({ x: axis(), y: axis(), z: axis(), label: t.uint16() }, "Body");
const State = schema({ bodies: players > 0 ? t.map(Body).view() : t.map(Body) }, "State");

Encoder.BUFFER_SIZE = 16 << 20;
const state = new State();
const bodies = Array.from({ length: size }, (_, label) => new Body({ x: 0, y: 0, z: 0, label }));
bodies.forEach((body, label) => state.bodies.set(String(label), body));
const encoder = new Encoder(state);
const views = Array.from({ length: players }, () => new StateView());

/** The first frame places everything. The rest are a loop. */
let played = 0;
function play(deliver: (client: number, bytes: Uint8Array) => void): void {
  const { moved, places, shown, hidden } = frames[played === 0 ? 0 : 1 + ((played - 1) % (frameCount - 1))];
  played += 1;
  const scale = 1 / step;
  for (let i = 0; i < moved.length; i++) {
    const body = bodies[moved[i]];
    body.x = step > 0 ? Math.round(places[3 * i] * scale) : places[3 * i];
    body.y = step > 0 ? Math.round(places[3 * i + 1] * scale) : places[3 * i + 1];
    body.z = step > 0 ? Math.round(places[3 * i + 2] * scale) : places[3 * i + 2];
  }
  for (let i = 0; i < hidden.length; i += 2) views[hidden[i]].remove(bodies[hidden[i + 1]]);
  for (let i = 0; i < shown.length; i += 2) views[shown[i]].add(bodies[shown[i + 1]]);

  const cursor = { offset: 0 };
  const shared = encoder.encode(cursor);
  const sharedEnd = cursor.offset;
  if (players === 0) deliver(0, shared);
  for (let client = 0; client < players; client++)
    deliver(client, encoder.encodeView(views[client], sharedEnd, cursor));
  encoder.discardChanges();
}

await obey({
  /** Plays the first frame and `count` more to clients, checks them, and gives the bytes of those `count`. */
  check(count) {
    const clients = Array.from({ length: Math.max(players, 1) }, () => new Decoder(new State()));
    const truth = new Float32Array(3 * size);
    const seen = clients.map(() => new Set(players > 0 ? [] : bodies.keys()));
    let total = 0;
    for (const [index, { moved, places, shown, hidden }] of frames.slice(0, count + 1).entries()) {
      play((client, bytes) => {
        if (index > 0) total += bytes.length;
        clients[client].decode(bytes);
      });
      moved.forEach((label, i) => truth.set(places.subarray(3 * i, 3 * i + 3), 3 * label));
      for (let i = 0; i < hidden.length; i += 2) seen[hidden[i]].delete(hidden[i + 1]);
      for (let i = 0; i < shown.length; i += 2) seen[shown[i]].add(shown[i + 1]);
    }
    clients.forEach(({ state: mirror }, client) => {
      if (mirror.bodies.size !== seen[client].size) throw new Error(`client ${client} has another view`);
      mirror.bodies.forEach(({ x, y, z, label }) => {
        const near = [x, y, z].every(
          (value, i) => Math.abs(value * (step || 1) - truth[3 * label + i]) <= step / 2,
        );
        if (!near || !seen[client].has(label))
          throw new Error(`client ${client} has body ${label} elsewhere`);
      });
    });
    return total;
  },

  play(count) {
    let total = 0;
    for (let i = 0; i < count; i++) play((_, bytes) => (total += bytes.length));
    return total;
  },
});
