/** What `orrery serve` does about a Lua game's saved profiles and its seeds. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "../../web/client/src/index.ts";
import { patienceMs, program, Server, temporaryFolder } from "./support.ts";

test("saved profiles migrate with the store, or keep a game that has no place for them from starting", async (context) => {
  const [game, store] = [temporaryFolder(context), join(temporaryFolder(context), "game.db")];
  const install = (field: string, more = "") =>
    writeFileSync(join(game, "game.lua"), `profile "Purse" { ${field}, seen_by = "owner" } ${more}`);
  const step = (from: string, to: string) =>
    `migration "${to}" { from = "Purse", drops = "Purse.${from}",
      each = function(_, player, old) player.Purse.${to} = old.${from} * 10 end }`;
  const orrery = (...args: string[]) => spawnSync(program, args, { encoding: "utf8" });

  install("crowns = u32(3)");
  const server = await Server.start(context, game, { options: ["--store", store] });
  const client = new Client(server.url, { silenceMs: patienceMs });
  assert.equal((await (await client.joinAny().ready).leave()).reason, "left");
  await server.kill();

  install("shillings = u32()");
  for (const refused of [
    orrery("migrate", store, "--game", game, "--dry-run"),
    orrery("migrate", store, "--game", game),
    orrery("serve", game, "--store", store, "--listen", "127.0.0.1:0", "--for", "0.1"),
  ]) {
    assert.equal(refused.status, 1);
    assert.match(refused.stderr, /player 'guest-.*Purse\.crowns.*--drop-data/);
  }

  // The player misses a whole version, and two steps from one type cannot both be due.
  install("shillings = u32()", step("crowns", "shillings"));
  assert.equal(orrery("migrate", store, "--game", game).status, 0);
  install("pence = u32()", step("crowns", "shillings") + step("shillings", "pence"));
  await server.run();
  const room = await client.joinAny().ready;
  context.after(() => room.disconnect());
  assert.deepEqual(room.get(room.me, "Purse"), { pence: 300 });
});

test("each server draws other numbers, unless it is given a seed", async (context) => {
  const firstDraw = async (...options: string[]) => {
    const game = temporaryFolder(context);
    writeFileSync(
      join(game, "game.lua"),
      `resource "Draw" { number = i64(), seen_by = "all" } room "any" {}
      on_start(function(world) world.Draw.number = math.random(1 << 60) end)`,
    );
    const server = await Server.start(context, game, { options });
    const room = await new Client(server.url, { silenceMs: patienceMs }).join("w0").ready;
    room.disconnect();
    await server.kill();
    return room.resources.Draw;
  };
  assert.notDeepEqual(await firstDraw(), await firstDraw());
  assert.deepEqual(await firstDraw("--seed", "0"), await firstDraw("--seed", "0"));
});
