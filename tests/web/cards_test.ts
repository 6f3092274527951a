/** `examples/cards`: a match through its own page, and a store that an earlier version of it left. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "playwright-core";

import type { Game } from "../../examples/cards/public/game.js";
import { Client, type Room } from "../../web/client/src/index.ts";
import { launch, tabs } from "./browser.ts";
import { patienceMs, program, root, Server, temporaryFolder, until } from "./support.ts";

const example = join(root, "examples/cards");
const unhurried = ["--set", "turn_seconds=3600", "--set", "show_seconds=0.1"];
const cardNames = /(jack|queen|king|ten|ace) of (clubs|diamonds|hearts|spades)/g;
const markup = "<img src=x>";

const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const text = async (page: Page, selector: string) => (await page.locator(selector).textContent()) ?? "";
const cardsAt = (page: Page, selector: string) =>
  page.locator(selector).evaluateAll((cards) => cards.flatMap((card) => card.ariaLabel || []));

/** Until the store has all that happened before this call. */
async function allIsDurable(server: Server): Promise<void> {
  const start = performance.now();
  await until(async () => {
    const waitedMs = performance.now() - start;
    const status = (await (await fetch(`${server.url}status.json`)).json()) as {
      store: { lag_seconds: number };
    };
    return status.store.lag_seconds * 1000 < waitedMs;
  });
}

test("two pages play a match across a crash and a reload, and get no card that they may not see", async (context) => {
  const server = await Server.start(context, example, { store: true, options: unhurried });
  const browser = await launch();
  const { open, faults } = await tabs(context, browser, server.url);
  context.after(() => browser.close());

  const enter = async (name: string) => {
    const player = { name, page: await open(), received: new Set<string>(), allowed: new Set<string>() };
    player.page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        for (const [card] of payload.toString("latin1").matchAll(cardNames)) player.received.add(card);
      }),
    );
    await player.page.getByLabel("Your name").fill(name);
    await click(player.page, "Enter");
    await click(player.page, "Find a match");
    return player;
  };
  const players = [await enter("Ann"), await enter(markup)] as const;
  const everyone = (work: (player: (typeof players)[number]) => Promise<unknown>) =>
    Promise.all(players.map(work));
  const onTurn = async () => {
    for (const player of players) if ((await text(player.page, "#status")) === "Your turn") return player;
  };

  for (let turn = 0; turn < 20; ++turn) {
    const mover = await until(onTurn);
    const rival = players[mover === players[0] ? 1 : 0];
    await until(async () => (await text(rival.page, "#status")) === "Your rival's turn");
    // Nothing moves until the click, so each has been sent exactly its own cards, the trump, and those played.
    await everyone(async ({ page, received, allowed }) => {
      for (const card of await cardsAt(page, "#self .card, #trump")) allowed.add(card);
      await until(() => [...allowed].every((card) => received.has(card)));
      assert.deepEqual([...received].sort(), [...allowed].sort());
      if (turn === 0) assert.equal(received.size, 4);
    });

    const [card = ""] = await cardsAt(mover.page, "#self .card");
    await click(mover.page, card);
    rival.allowed.add(card);
    if (turn === 6) {
      await until(async () => (await cardsAt(rival.page, "#theirs")).includes(card));
      await allIsDurable(server);
      await server.kill();
      await everyone(({ page }) => page.getByText("The connection is lost").waitFor());
      await server.run();
      await everyone(({ page }) => page.getByText("The connection is lost").waitFor({ state: "hidden" }));
      await rival.page.reload();
    }
    // The table shows the card, or else the trick is over and the table is clear.
    await until(async () => !(await cardsAt(mover.page, "#self .card")).includes(card));
    await everyone(({ page }) =>
      until(async () => (await cardsAt(page, "#trick .card")).length === 1 - (turn % 2)),
    );
  }

  await everyone(({ page }) => page.locator("#table.over").waitFor());
  const points = (await everyone(({ page }) => text(page, "#self .points"))).map(Number);
  assert.equal(
    points.reduce((sum, each) => sum + each),
    120,
  );
  assert.equal(await text(players[0].page, "#rival .name"), markup);
  const winners = players.filter((_, at) => (points[at] ?? 0) > 60);
  for (const player of players) {
    const hasWon = winners.includes(player);
    const verdict = hasWon ? "You win!" : winners.length ? "You lose." : "A draw.";
    assert.ok((await text(player.page, "#status")).endsWith(verdict));
    assert.equal(player.received.size, 20);
    await click(player.page, "Back to the lobby");
    await player.page.getByText(`has won ${Number(hasWon)} of 1`).waitFor();
  }

  // Ann gives up the next one, so the name with markup is on the leaderboard however the cards fell.
  await everyone(({ page }) => click(page, "Find a match"));
  await everyone(({ page }) => page.locator("#table:not(.over) .on-turn").waitFor());
  await click(players[0].page, "Give up");
  await click(players[1].page, "Back to the lobby");
  const leaders = winners[0] === players[0] ? [`${markup}1`, "Ann1"] : [`${markup}${winners.length + 1}`];
  await everyone(async ({ page }) => {
    await until(
      async () => String((await page.locator("#leaders li").allTextContents()).sort()) === String(leaders),
    );
    assert.equal(await page.locator("img").count(), 0);
  });
  assert.deepEqual(faults, []);
});

/** The game when it had other names, and counted lost matches. */
function earlierVersion(source: string): string {
  const edits: [RegExp, string][] = [
    [/^migration [^]*/m, ""],
    [/wins = u32\(0, \{ was = "won" \}\)/g, "won = u8()"],
    [/\bwins\b/g, "won"],
    [/points = u8\(0, \{ was = "tally" \}\)/, "tally = u8()"],
    [/\.points/g, ".tally"],
    [/matches = u32\(\)/, "lost = u8()"],
    [/record.matches = .*/, "if player ~= winner then record.lost = record.lost + 1 end"],
  ];
  for (const [old, replacement] of edits) {
    assert.match(source, old);
    source = source.replace(old, replacement);
  }
  return source;
}

async function sitDown(rooms: Room<Game>[]): Promise<void> {
  for (const room of rooms) (await room.ready).send("Seek", { is_on: true });
  await until(() => rooms.every((room) => room.get(room.me, "Hand")));
}

async function playCards(rooms: Room<Game>[], count: number): Promise<void> {
  for (; count > 0; --count) {
    const room = await until(() => rooms.find((each) => each.resources.Match?.turn === each.me));
    room.send("Play", { place: 1 });
    await until(() => room.pending === 0);
  }
}

test("a store of an earlier version keeps its match, its leaderboard and its profiles", async (context) => {
  const [game, store] = [temporaryFolder(context), join(temporaryFolder(context), "cards.db")];
  const source = readFileSync(join(example, "game.lua"), "utf8");
  const install = (text: string) => writeFileSync(join(game, "game.lua"), text);
  install(earlierVersion(source));
  const server = await Server.start(context, game, { options: [...unhurried, "--store", store] });
  const [ann, bo, cy] = ["Ann", "Bo", "Cy"].map(
    (name) => new Client<Game>(server.url, { name, reconnectForMs: 5 * patienceMs, silenceMs: patienceMs }),
  ) as [Client<Game>, Client<Game>, Client<Game>];
  const enter = (client: Client<Game>) => {
    const room = client.joinAny();
    context.after(() => room.disconnect());
    return room;
  };

  // Cy loses to Ann and goes home. Ann and Bo are in the middle of the second trick.
  const [anns, cys] = [enter(ann), enter(cy)];
  await sitDown([anns, cys]);
  await cys.leave();
  anns.send("Leave", {});
  await until(() => anns.kind === "lobby");
  const table = [anns, enter(bo)];
  await sitDown(table);
  await playCards(table, 3);
  const hands = table.map((room) => room.get(room.me, "Hand"));
  const tallies = [...anns.each("Side")].map(([, side]) => (side as unknown as { tally: number }).tally);
  await server.kill();

  install(source);
  await server.run();
  await until(() => table.every((room) => room.get(room.me, "Record")?.matches !== undefined));
  assert.deepEqual(
    table.map((room) => room.get(room.me, "Hand")),
    hands,
  );
  assert.deepEqual(
    [...anns.each("Side")].map(([, side]) => side.points),
    tallies,
  );
  assert.deepEqual(anns.get(anns.me, "Record"), { wins: 1, matches: 1 });
  const back = await enter(cy).ready;
  assert.deepEqual(back.get(back.me, "Record"), { wins: 0, matches: 1 });
  assert.deepEqual(
    [...back.each("Standing")].map(([, standing]) => standing),
    [{ name: "Ann", wins: 1 }],
  );

  await playCards(table, 17);
  await until(() => anns.resources.Match?.phase === "over");
  assert.equal(
    [...anns.each("Side")].reduce((sum, [, side]) => sum + side.points, 0),
    120,
  );
  assert.equal(anns.get(anns.me, "Record")?.matches, 2);
});

test("the page's types are those of the game", () => {
  assert.equal(
    readFileSync(join(example, "public/game.d.ts"), "utf8"),
    execFileSync(program, ["schema", example, "--format", "typescript"], { encoding: "utf8" }),
  );
});
