// Starts `inarow web` and a browser, and runs scenarios on the page.
//
// $INAROW names the executable. $TEST_BROWSER is `chromium` (the default) or `firefox-esr`, found on
// PATH. With $PAGE_SOURCE set to src/ui/web/page, the page comes from there and needs no rebuild.
// With $SITE set to a folder from `inarow web --export`, that is served in place of `inarow web`.
// With $QUARTER set from 0 to 3, only every fourth scenario runs, of those that suit both.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { TYPES, serveSite } from "./site-server.js";
import { Tab } from "./tab.js";

const { TEST_BROWSER = "chromium", INAROW, PAGE_SOURCE, QUARTER } = process.env;
export const { SITE } = process.env;
export const DESKTOP = { width: 1180, height: 800 };
export const PHONE = { width: 320, height: 568, hasTouch: true };

export function launch() {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', TEST_BROWSER], { encoding: "utf8" }).trim();
  if (TEST_BROWSER.includes("firefox")) {
    // The panel that opens after a download would take the Enter key.
    const extraPrefsFirefox = { "ui.prefersReducedMotion": 1, "browser.download.alwaysOpenPanel": false, "browser.download.panel.shown": true };
    return puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", "--force-prefers-reduced-motion"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  // A page that did not come from loopback would need leave to connect to it.
  if (PAGE_SOURCE) args.push("--disable-features=LocalNetworkAccessChecks");
  return puppeteer.launch({ executablePath, args });
}

export async function serve(flags, port = 0, edit = undefined) {
  if (SITE) return serveSite(SITE, flags, port, edit);
  const args = ["web", "--port", `${port}`, ...flags.split(" ").filter(Boolean)];
  const child = spawn(INAROW, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exited]);
  const url = new URL(`${line}`.match(/http\S+/)?.[0]);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  return { url, stop: () => (process.off("exit", kill), kill(), exited) };
}

/** A browser profile of its own. `problems` gathers its errors and outside requests. */
export async function profile(browser, url, viewport = DESKTOP) {
  const folder = await mkdtemp(join(tmpdir(), "inarow-"));
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: folder } });
  const problems = [];
  /** `prepare` runs in each page before its own scripts. */
  async function visit(address = url, prepare = undefined) {
    const page = await context.newPage();
    await page.setViewport(viewport);
    page.on("pageerror", (error) => /connection to|A ServiceWorker/.test(error.message) || problems.push(error.stack));
    // A lost connection is logged, and so is the request by which a worker learns of an interrupt.
    page.on("console", (message) => message.type() === "error" && !/WebSocket|net::ERR_(FILE_NOT_FOUND|FAILED)|blob:|A ServiceWorker/.test(message.text()) && problems.push(message.text()));
    page.on("dialog", (dialog) => dialog.accept().catch(() => {}));
    page.on("request", (request) => {
      // Firefox draws its own controls with a font from a data: address.
      if (!request.url().includes(url.origin) && !request.url().startsWith("data:")) problems.push(request.url());
      if (!PAGE_SOURCE) return;
      const path = join(PAGE_SOURCE, new URL(request.url()).pathname.slice(1) || "index.html");
      if (existsSync(path)) request.respond({ contentType: TYPES[extname(path)], body: readFileSync(path) });
      else request.continue();
    });
    if (PAGE_SOURCE) await page.setRequestInterception(true);
    if (prepare) await page.evaluateOnNewDocument(prepare);
    await page.goto(`${address}`);
    const tab = new Tab(page, folder);
    await tab.ready();
    return tab;
  }
  return { visit, problems, close: () => context.close().finally(() => rm(folder, { recursive: true })) };
}

export const NATIVE_ONLY = { skip: SITE !== undefined };

let shared;
let count = 0;

/** Shuts the browser that the scenarios share, once they have all run. */
export function closeAtEnd() {
  after(async () => (await shared)?.close());
}

/** A test with a server and a profile of its own. `play` gets the first tab, and more if it needs it. */
export function scenario(name, flags, play, { viewport, prepare, skip } = {}) {
  if (skip || (skip === undefined && QUARTER && count++ % 4 !== Number(QUARTER))) return;
  test(name, async (t) => {
    let server = await serve(flags);
    const { url } = server;
    const { visit, problems, close } = await profile(await (shared ??= launch()), url, viewport);
    t.after(() => close().finally(() => server.stop()));
    const restart = async (newFlags = flags, edit = undefined) => (server = await serve(newFlags, url.port, edit));
    await play(await visit(url, prepare), { visit, url, restart, sent: server.sent, stop: () => server.stop() });
    assert.deepEqual(problems, []);
  });
}
