import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { program, root, Server, temporaryFolder, until } from "./support.ts";

test("the packed client installs alone, has the arena's types, and plays on after a crash", async (context) => {
  const folder = temporaryFolder(context);
  const run = (command: string, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8" });
    assert.equal(status, 0, `${command}: ${stdout}${stderr}`);
    return stdout;
  };

  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  run("npm", "pack", join(root, "web/client"));
  run("npm", "install", "--offline", "--no-audit", "./orrery-client-1.0.0.tgz");
  assert.deepEqual(
    readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith(".")),
    ["orrery-client"],
  );

  writeFileSync(
    join(folder, "game.d.ts"),
    run(program, "schema", join(root, "examples/arena"), "--format", "typescript"),
  );
  copyFileSync(join(import.meta.dirname, "user/play.ts"), join(folder, "play.ts"));
  const forNode = ["--module", "nodenext", "--lib", "es2023", "--types", "node"];
  run(
    join(root, "node_modules/.bin/tsc"),
    "--strict",
    ...forNode,
    "--typeRoots",
    join(root, "node_modules/@types"),
    "play.ts",
  );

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
