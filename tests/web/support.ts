import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

export const root = join(import.meta.dirname, "../..");
export const program = process.env.ORRERY_PROGRAM ?? join(root, "build/release/bin/orrery");
export const languageFixtures = join(root, "tests/compatibility/1.0/language");
export const adminToken = "the-admin-token-of-these-tests";
/** For what takes a moment on an idle machine. */
export const patienceMs = 120_000;

/** Gives the first value that is not false, null or undefined. */
export async function until<T>(check: () => T | Promise<T>): Promise<NonNullable<Exclude<T, false>>> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value !== false && value !== null && value !== undefined)
      return value as NonNullable<Exclude<T, false>>;
  }
  throw new Error(`This never came true: ${check.toString()}`);
}

export function temporaryFolder(context: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "orrery-web-"));
  context.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

/** `orrery serve` on a free port of the loopback. It ends with the test. */
export class Server {
  url = "";
  readonly #arguments: string[];
  #process: ChildProcess | undefined;

  private constructor(args: string[]) {
    this.#arguments = args;
  }

  static async start(context: TestContext, game: string, { store = false, options = [] as string[] } = {}) {
    const server = new Server([resolve(root, game), ...options]);
    context.after(() => server.kill());
    if (store) server.#arguments.push("--store", join(temporaryFolder(context), "game.db"));
    await server.run();
    return server;
  }

  /** On the port that it had, if it has run before. */
  async run(): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(program, ["serve", ...this.#arguments, "--listen", listen, "--for", "900"], {
      env: { ...process.env, ORRERY_ADMIN_TOKEN: adminToken },
    });
    this.#process = child;
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += String(text)));
    this.url = await until(() => {
      if (child.exitCode !== null) throw new Error(`The server has ended:\n${output}`);
      const port = /http:\/\/[\w.]+:(\d+)\D/.exec(output)?.[1];
      return port && `http://127.0.0.1:${port}/`;
    });
  }

  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }
}
