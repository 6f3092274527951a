import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";

import { chromium, type Browser, type Page } from "playwright-core";

import { patienceMs } from "./support.ts";

export function launch(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert.ok(executablePath, "These tests need chromium on the PATH. Install Debian's package of that name.");
  return chromium.launch({
    executablePath,
    timeout: patienceMs,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Tabs of one profile. An error, a dialog, a breach of the policy or a request to elsewhere is a fault. */
export async function tabs(context: TestContext, browser: Browser, server: string) {
  const profile = await browser.newContext({ viewport: { width: 800, height: 450 } });
  context.after(() => profile.close());
  profile.setDefaultTimeout(patienceMs);
  // With no GPU, drawing flat out would starve the server.
  await profile.addInitScript(() => {
    const nextFrame = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (draw) => window.setTimeout(() => nextFrame(draw), 300);
  });

  const faults: string[] = [];
  const urls: string[] = [];
  const note = (url: string) => {
    urls.push(url);
    if (new URL(url).host !== new URL(server).host) faults.push(`a request to ${url}`);
  };
  profile.on("request", (request) => note(request.url()));
  profile.on("weberror", (error) => faults.push(error.error().stack ?? ""));
  profile.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  profile.on("console", (message) => {
    if (/Content Security Policy|THREE\./.test(message.text())) faults.push(message.text());
  });

  const open = async (path = ""): Promise<Page> => {
    const page = await profile.newPage();
    page.on("websocket", (socket) => note(socket.url()));
    await page.goto(server + path);
    return page;
  };
  return { open, faults, urls };
}
