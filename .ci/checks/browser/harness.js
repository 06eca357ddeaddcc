// Starts `inarow web` and Chromium, and uses the page as a person would.
//
// $INAROW names the executable and $CHROMIUM the browser, by default the `chromium` on PATH.
// With $PAGE_SOURCE set to src/ui/web/page, the page comes from there and needs no rebuild.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

export async function serve(flags, port = 0) {
  const args = ["web", "--port", `${port}`, ...flags.split(" ").filter(Boolean)];
  const child = spawn(process.env.INAROW, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exited]);
  const url = new URL(`${line}`.match(/http\S+/)?.[0]);
  process.once("exit", () => child.kill());
  return { url, stop: () => (child.kill(), exited) };
}

/** A browser profile of its own with one tab. `problems` gathers errors and outside requests. */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1180, height: 800 }, reducedMotion: "reduce", ...options });
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().stack));
  context.on("request", (request) => request.url().includes(url.origin) || problems.push(request.url()));
  context.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("WebSocket")) problems.push(message.text());
  });
  if (process.env.PAGE_SOURCE) {
    await context.route(`${url}**`, (route) => {
      const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
      return route.fulfill({ path: join(process.env.PAGE_SOURCE, name) });
    });
    // A page that did not come from loopback needs leave to connect to it.
    await context.grantPermissions(["local-network-access"]);
  }
  const tab = new Tab(await context.newPage());
  await tab.page.goto(`${url}`);
  await tab.page.locator("#board").waitFor();
  return { tab, problems, context };
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Where a vertex is in the window. */
  locate(vertex) {
    return this.page.evaluate(
      ([column, row]) => {
        const height = Number(document.getElementById("size").textContent.split("×")[1]);
        const { x, y } = new DOMPoint(column * 100, (height - row) * 100).matrixTransform(document.getElementById("board").getScreenCTM());
        return [x, y];
      },
      [COLUMNS.indexOf(vertex[0]), Number(vertex.slice(1))],
    );
  }

  /** Clicks points one after another, without waiting for their stones. */
  async click(vertices) {
    for (const vertex of vertices.split(" ")) await this.page.mouse.click(...(await this.locate(vertex)));
  }

  /** Waits until an element's text is exactly a string, or matches a pattern. */
  async sees(selector, expected) {
    const hasText = expected instanceof RegExp ? expected : new RegExp(`^${expected.replace(/\W/g, "\\$&")}$`);
    await this.page.locator(selector, { hasText }).waitFor().catch(async (cause) => {
      throw new Error(`${selector} shows '${await this.page.textContent(selector)}', not ${expected}`, { cause });
    });
  }

  /** Waits until exactly these points, or this many, have a mark of some class. */
  async marked(kind, expected) {
    await this.page.waitForFunction(
      ([kind, expected]) => {
        const found = [...document.querySelectorAll(`#board .${kind}`)].map((mark) => mark.dataset.vertex);
        return typeof expected === "number" ? found.length === expected : `${found.sort()}` === `${expected.split(" ").sort()}`;
      },
      [kind, expected],
    );
  }

  twoPeople() {
    return this.page.selectOption("#white-player", "person");
  }

  open(name, content) {
    return this.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }
}
