/** Programs of users, with the client as `npm pack` makes it. */

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { adminToken, languageFixtures, patienceMs, program, root, Server, until } from "./support.ts";

function run(folder: string, command: string, ...args: string[]): string {
  const options = { cwd: folder, encoding: "utf8", timeout: 3 * patienceMs } as const;
  const { status, stdout, stderr } = spawnSync(command, args, options);
  assert.equal(status, 0, `${command}: ${stdout}${stderr}`);
  return stdout;
}

const project = mkdtempSync(join(tmpdir(), "orrery-web-"));
after(() => rmSync(project, { recursive: true, maxRetries: 5 }));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
run(project, "npm", "pack", join(root, "web/client"));
run(project, "npm", "install", "--offline", "--no-audit", "./orrery-client-1.0.0.tgz");

/** A new folder of the project, which holds the game's types. */
function folderFor(name: string, game: string): string {
  const folder = join(project, name);
  mkdirSync(folder);
  const types = run(folder, program, "schema", resolve(root, game), "--format", "typescript");
  writeFileSync(join(folder, "game.d.ts"), types);
  return folder;
}

function compile(folder: string, libraries: string, ...files: string[]): void {
  const forNode = [
    "--module",
    "nodenext",
    "--types",
    "node",
    "--typeRoots",
    join(root, "node_modules/@types"),
  ];
  run(folder, join(root, "node_modules/.bin/tsc"), "--strict", "--lib", libraries, ...forNode, ...files);
}

test("the client installs alone, and declares nothing that is only for its own pages", () => {
  const installed = readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["orrery-client"]);
  for (const file of ["index.d.ts", "room.d.ts", "view.d.ts"]) {
    const declared = readFileSync(join(project, "node_modules/orrery-client/dist", file), "utf8");
    assert.doesNotMatch(declared, /typeOf|absorb|protected|constructor/);
  }
});

test("a program of 1.0 compiles and runs as it did", async (context) => {
  const game = join(languageFixtures, "client/game");
  const folder = folderFor("compatibility", game);
  copyFileSync(join(languageFixtures, "client/program.ts"), join(folder, "program.ts"));
  compile(folder, "es2023", "program.ts");
  const server = await Server.start(context, game, { store: true });
  run(folder, process.execPath, "program.js", server.url, adminToken);
});

test("the manual's TypeScript compiles, and its first program plays", async (context) => {
  const folder = folderFor("manual", "examples/arena");
  const server = await Server.start(context, "examples/arena");
  const page = readFileSync(join(root, "docs/clients.md"), "utf8").replace("ws://localhost:7477", server.url);
  const blocks = [...page.matchAll(/^```ts\n(.*?)^```/gms)].map(([, text], at) => {
    const ending = at === 0 ? "console.log((await room.leave()).reason, room.applied);" : "export {};";
    writeFileSync(join(folder, `${at}.ts`), text + ending);
    return `${at}.ts`;
  });
  writeFileSync(
    join(folder, "around.d.ts"),
    `declare const client: import("orrery-client").Client<import("./game.js").Game>;
     declare const room: ReturnType<typeof client.joinAny>;
     declare function place(entity: string, transform?: { position: number[] }): void;`,
  );
  compile(folder, "es2023,dom", "around.d.ts", ...blocks);
  assert.match(run(folder, process.execPath, "0.js"), /^left 1$/m);
});

test("a program has the arena's types, and plays on after a crash", async (context) => {
  const folder = folderFor("arena", "examples/arena");
  copyFileSync(join(import.meta.dirname, "user/play.ts"), join(folder, "play.ts"));
  compile(folder, "es2023", "play.ts");

  const server = await Server.start(context, "examples/arena", { store: true });
  const player = spawn(process.execPath, ["play.js", server.url], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  context.after(() => player.kill());
  let output = "";
  player.stdout.on("data", (text) => (output += String(text)));
  await until(() => output.includes("walked") || player.exitCode !== null);
  await server.kill();
  await server.run();
  await until(() => player.exitCode !== null && player.stdout.readableEnded);
  assert.match(output, /^walked as (\d+v\d+) with 2 inputs\nwalked as \1 with 4 inputs\nleft\n$/);
  assert.equal(player.exitCode, 0);
});
