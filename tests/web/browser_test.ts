/** The built-in pages in Chromium, against the real server. */

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { launch, tabs } from "./browser.ts";
import { adminToken, patienceMs, root, Server, temporaryFolder, until } from "./support.ts";

const browser = await launch();
after(() => browser.close());

const markup = "<img src=x onerror=alert(1)>";

const inState = (page: Page, state: string) => page.locator(`#state[data-state=${state}]`).waitFor();
const label = (page: Page, name: string) => page.locator(".label", { hasText: name });
const click = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
const shown = (page: Page, selector: string, text: string) =>
  page.locator(selector, { hasText: text }).first().waitFor();

async function detail(page: Page, field: string): Promise<string> {
  return (await page.locator(`#details span.dim:text-is("${field}") + span`).textContent()) ?? "";
}

/** The names and entities of all players, and which is the page's own. */
function players(page: Page): Promise<string[]> {
  return page
    .locator("#scores tr")
    .evaluateAll((rows) =>
      rows
        .map((row) => `${row.firstChild?.textContent} ${row.dataset.entity} ${row.classList.contains("me")}`)
        .sort(),
    );
}

/** Walks until the other page shows it. A crate or a wall may be in the way, so it turns ever more seldom. */
async function walks(walker: Page, name: string, watcher: Page): Promise<void> {
  const x = async () => (await until(() => label(watcher, name).boundingBox())).x;
  for (let ms = 2000, sign = 1; ms < patienceMs; ms *= 2, sign = -sign) {
    const [key, start, deadline] = [sign > 0 ? "KeyD" : "KeyA", await x(), Date.now() + ms];
    const hasMoved = async () => sign * ((await x()) - start) > 12;
    await walker.keyboard.down(key);
    await until(async () => Date.now() > deadline || (await hasMoved()));
    await walker.keyboard.up(key);
    if (await hasMoved()) return;
  }
  assert.fail(`${name} was not seen to move`);
}

test("two tabs play the arena, and carry on after a crash of the server and a reload", async (context) => {
  const calm = ["--set", "wolves=0", "--set", "rabbits=0"];
  const server = await Server.start(context, "examples/arena", { store: true, options: calm });
  const { open, faults } = await tabs(context, browser, server.url);
  const [ann, bob] = [await open(), await open()];
  await ann.getByLabel("Your name").fill("Ann");
  await click(ann, "Play");
  await inState(ann, "connected");
  await bob.getByLabel("Your name").fill(markup);
  await click(bob, `Join ${await ann.locator("#room").textContent()}`);

  await walks(ann, "Ann", bob);
  await walks(bob, markup, ann);
  const before = [await players(ann), await players(bob)];
  assert.match(String(before[0]), /^<img.*> \d+v\d+ false,Ann \d+v\d+ true$/);
  assert.match(String(before[1]), /^<img.*> \d+v\d+ true,Ann \d+v\d+ false$/);

  await server.kill();
  for (const page of [ann, bob]) await inState(page, "reconnecting");
  await server.run();
  for (const page of [ann, bob]) await inState(page, "connected");
  await walks(ann, "Ann", bob);
  await bob.reload();
  await inState(bob, "connected");
  await walks(bob, markup, ann);
  assert.deepEqual([await players(ann), await players(bob)], before);

  await click(bob, "Leave");
  await bob.getByLabel("Your name").waitFor();
  await label(ann, markup).waitFor({ state: "detached" });
  assert.deepEqual(faults, []);
});

test("names and chat stay text on every page, and an admin runs the room", async (context) => {
  const server = await Server.start(context, "tests/web/games/yard");
  const { open, faults, urls } = await tabs(context, browser, server.url);
  const eve = await open("?room=nowhere");
  await shown(eve, "#problem", "nowhere");
  await eve.getByLabel("Your name").fill(markup);
  await eve.locator("#new-name").fill("den");
  await eve.getByLabel("size").fill("7");
  await eve.getByLabel("Private").check();
  await click(eve, "Create");
  await inState(eve, "connected");
  const guest = await open(new URL(eve.url()).search);
  await inState(guest, "connected");

  await eve.keyboard.press("KeyC");
  await shown(guest, "#entities", "count 1");
  await eve.keyboard.press("Enter");
  await eve.keyboard.type(`cc ${markup}`);
  await eve.keyboard.press("Enter");
  for (const page of [eve, guest]) {
    await shown(page, "#feed p", `Said ${markup} · cc ${markup}`);
    await shown(page, "#scores tr", `${markup}1`);
  }

  const status = await open("status");
  await status.getByLabel("Admin token").fill("a guess");
  await click(status, "Sign in");
  await shown(status, "#problem", "token");
  assert.equal(await status.locator("#rooms tr", { hasText: "den" }).count(), 0);
  await status.getByLabel("Admin token").fill(adminToken);
  await click(status, "Sign in");
  await shown(status, ".seat", markup);
  await click(status, "Inspect den");
  await shown(status, "summary", "PlayerBadge");
  for (const player of await status.locator("summary", { hasText: "PlayerBadge" }).all())
    await player.click();
  await shown(status, "#inspection pre", markup);
  for (const page of [eve, guest, status]) assert.equal(await page.locator("img[src=x]").count(), 0);

  await click(status, "Pause den");
  await shown(status, "#rooms .state", "paused");
  await click(status, "Resume den");
  await status.getByLabel("Room", { exact: true }).selectOption("den");
  await click(status, "Send");
  await until(async () => (await detail(guest, "sky")) === "rain");
  await status.locator(".seat", { hasText: markup }).getByRole("button").click();
  await eve.locator("#ended").waitFor();
  assert.ok(urls.every((url) => !url.includes(adminToken)));
  assert.deepEqual(faults, []);
});

test("the pointer gives a place and an entity, and a held key repeats", async (context) => {
  const server = await Server.start(context, "tests/web/games/pointer");
  const { open, faults } = await tabs(context, browser, server.url);
  const page = await open();
  await click(page, "Play");

  // The camera follows the player, who is at (5, 0, -3), and whose model takes a moment to come.
  await page.locator(".label.me").waitFor();
  await until(async () => {
    await page.mouse.click(400, 225);
    return (await detail(page, "at self")) === "yes";
  });
  assert.deepEqual([await detail(page, "x"), await detail(page, "z")], ["5", "-3"]);
  await page.mouse.click(600, 300);
  await until(async () => (await detail(page, "at self")) === "no");
  assert.ok(Number(await detail(page, "x")) > 6 && Number(await detail(page, "z")) > -3);

  await page.keyboard.down("Space");
  await until(async () => Number(await detail(page, "pulses")) > 3);
  assert.deepEqual(faults, []);
});

test("a served model is watched and drawn", async (context) => {
  const server = await Server.start(context, "examples/models/rocket.glb");
  const { open, faults } = await tabs(context, browser, server.url);
  const page = await open();
  await click(page, /^Watch/);
  await shown(page, "#state", "Watching");

  // All else in the scene is grey or blue.
  const redPixels = async (png: number[]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    const data = canvas?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
    return data.filter((red, at) => at % 4 === 0 && red > 1.8 * (data[at + 1] ?? 0) && red > 100).length;
  };
  await until(async () => (await page.evaluate(redPixels, [...(await page.screenshot())])) > 100);
  assert.deepEqual(faults, []);
});

test("the manual's own page runs, and the built-in one takes a JWT from its address", async (context) => {
  const folder = temporaryFolder(context);
  const secret = "a secret that is long enough for HS256";
  const [, ownPage = ""] =
    /```html\n(.*?)```/s.exec(readFileSync(join(root, "docs/clients.md"), "utf8")) ?? [];
  writeFileSync(join(folder, "index.html"), ownPage);
  writeFileSync(join(folder, "key"), secret);
  const options = [
    "--public",
    folder,
    "--jwt-key-file",
    join(folder, "key"),
    "--jwt-issuer",
    "us",
    "--jwt-audience",
    "yard",
  ];
  const server = await Server.start(context, "tests/web/games/yard", { options });
  const { open, faults } = await tabs(context, browser, server.url);
  const own = await open();
  await shown(own, "li", "Ann");

  const claims = { iss: "us", aud: "yard", sub: "7", name: "Zoe", exp: Math.floor(Date.now() / 1000) + 3600 };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const builtIn = await open(
    `play#token=${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`,
  );
  await click(builtIn, "Play");
  await shown(own, "li", "Zoe");
  assert.equal(new URL(builtIn.url()).hash, "");
  await click(builtIn, "Leave");
  await own.locator("li", { hasText: "Zoe" }).waitFor({ state: "detached" });
  assert.deepEqual(faults, []);
});
