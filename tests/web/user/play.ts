/** A user's program. `package_test.ts` checks and runs it, with the packed client and the arena's types. */

import { Client, Interpolation, type EntityId, type Room } from "orrery-client";

import type { Game } from "./game.js";

export function types(room: Room<Game>) {
  const points: number | undefined = room.get(room.me, "Score")?.points;
  const model: bigint | undefined = room.get(room.me, "Drawn")?.model.value;
  const place: [number, number, number] | undefined = new Interpolation(room, "Transform").get(
    "0v1",
  )?.position;
  const eye: number[] | undefined = room.resources.Camera?.eye;
  room.onAdd("PlayerBadge", (entity: EntityId, badge) => badge.name + entity);
  room.onChange("Bag", (_, bag, before) => bag.berries - before.berries);
  room.onEvent("Won", (won) => won.name.length);
  room.send("Trade", { deal: "sell" });
  room.send("Attack", {});

  // @ts-expect-error There is no such input.
  room.send("Fly", {});
  // @ts-expect-error There is no such deal.
  room.send("Trade", { deal: "steal" });
  // @ts-expect-error A field is missing.
  room.send("Move", { x: 1 });
  // @ts-expect-error It has no fields.
  room.send("Attack", { damage: 99 });
  // @ts-expect-error Only the server sees this component.
  room.get(room.me, "Belly");
  // @ts-expect-error Only the server sees this event.
  room.onEvent("RoundOver", () => {});
  // @ts-expect-error The target of a reference may be out of view.
  room.onEvent("Died", (died) => died.who.length);
  return [points, model, place, eye];
}

const room = await new Client<Game>(process.argv[2] ?? "", { name: "Ann", reconnectForMs: 120_000 }).joinAny()
  .ready;
const until = (check: () => boolean) =>
  new Promise<void>((resolve) => room.on("update", () => check() && resolve()));
const place = () => room.get(room.me, "Transform")?.position ?? ([NaN, NaN, NaN] as const);

/** Towards the middle and at a slant, so that nothing stands squarely in the way. */
async function walk(): Promise<void> {
  const [x, , z] = place();
  room.send("Move", { x: x > 0 ? -1 : 1, z: z > 0 ? -1 : 1 });
  await until(() => Math.hypot(place()[0] - x, place()[2] - z) > 0.5);
  const stop = room.send("Move", { x: 0, z: 0 });
  await until(() => room.durable === stop);
  console.log(`walked as ${room.me} with ${room.durable} inputs`);
}

await walk();
await new Promise<void>((resolve) => room.on("state", (state) => state === "connected" && resolve()));
await walk();
console.log((await room.leave()).reason);
