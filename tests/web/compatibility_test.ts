/** The Lua games of `tests/compatibility`. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { languageFixtures, program, temporaryFolder } from "./support.ts";

const resultsIn = (text: string) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("> "))
    .sort();

const expected = (folder: string) =>
  resultsIn(readFileSync(join(languageFixtures, folder, "printed.txt"), "utf8"));

function run(...args: string[]): string[] {
  const { status, stderr } = spawnSync(program, ["run", ...args], {
    cwd: languageFixtures,
    encoding: "utf8",
  });
  assert.equal(status, 0, stderr);
  return resultsIn(stderr);
}

test("a game of 1.0 prints what it did", () => {
  assert.deepEqual(run("game", "--worlds", "2", "--ticks", "120", "--set", "level=4"), expected("game"));
});

test("a migration of 1.0 gives what it did", (context) => {
  const store = join(temporaryFolder(context), "game.db");
  run("migration/before.lua", "--ticks", "1", "--store", store);
  assert.deepEqual(run("migration/after.lua", "--ticks", "2", "--store", store), expected("migration"));
});
