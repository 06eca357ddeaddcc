// Uses one page as a person would.

import assert from "node:assert/strict";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

/** Runs `check` until it stops throwing. */
async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export class Tab {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  ready() {
    return this.sees("#outage", "").then(() => this.sees("#status", /\S/));
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Where a vertex is in the window. */
  locate(vertex) {
    return this.page.evaluate(
      (column, row) => {
        const board = document.getElementById("board");
        board.scrollIntoView({ block: "nearest" });
        const height = Number(document.getElementById("size").textContent.split("×")[1]);
        const { x, y } = new DOMPoint(column * 100, (height - row) * 100).matrixTransform(board.getScreenCTM());
        return [Math.round(x), Math.round(y)];
      },
      COLUMNS.indexOf(vertex[0]),
      Number(vertex.slice(1)),
    );
  }

  /** Clicks points one after another, without waiting for their stones. */
  async place(vertices) {
    for (const vertex of vertices.split(" ")) await this.page.mouse.click(...(await this.locate(vertex)));
  }

  async touch(vertices) {
    for (const vertex of vertices.split(" ")) await this.page.touchscreen.tap(...(await this.locate(vertex)));
  }

  /** Waits until a control is in view and can be used. */
  usable(selector) {
    return eventually(async () => {
      const isUsable = await this.page.$eval(selector, (control) => control.checkVisibility({ visibilityProperty: true }) && control.ariaDisabled !== "true");
      assert(isUsable, `${selector} cannot be used`);
    });
  }

  /** An element that is drawn anew between being found and being pressed is looked for again. */
  async click(...selectors) {
    for (const selector of selectors) await this.usable(selector).then(() => eventually(() => this.page.click(selector)));
  }

  async tap(...selectors) {
    for (const selector of selectors) await this.usable(selector).then(() => eventually(() => this.page.tap(selector)));
  }

  async press(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  /** Replaces the text of a field. */
  async fill(selector, text) {
    await this.usable(selector);
    await this.page.$eval(selector, (field) => (field.focus(), field.select()));
    await this.page.keyboard.type(text);
  }

  /** The text or value of all that a selector finds. */
  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((one) => (one.matches("input, textarea, select") ? one.value : one.textContent)).join("\n"));
  }

  /** Waits until that is exactly a string, or matches a pattern. */
  sees(selector, expected) {
    const compare = expected instanceof RegExp ? assert.match : assert.equal;
    return eventually(async () => compare(await this.text(selector), expected));
  }

  shows(selector, expected = true) {
    return eventually(async () => assert.equal(await this.page.$eval(selector, (one) => one.checkVisibility()), expected, selector));
  }

  /** The points that have a mark of some class. */
  marks(kind) {
    return this.page.$$eval(`#board .${kind}`, (all) => all.map((mark) => mark.dataset.vertex).sort());
  }

  /** Waits until exactly these points, or this many, have it. */
  marked(kind, expected) {
    return eventually(async () => {
      const found = await this.marks(kind);
      if (typeof expected === "number") assert.equal(found.length, expected, `${kind}: ${found}`);
      else assert.deepEqual(found, expected.split(" ").sort());
      return found;
    });
  }

  twoPeople() {
    return this.page.select("#white-player", "person");
  }

  async open(name, content, picker = "#file") {
    const path = join(this.folder, "uploads", name);
    await mkdir(join(path, ".."), { recursive: true });
    await writeFile(path, content);
    await (await this.page.$(picker)).uploadFile(path);
  }

  /** The bytes of the file that `action` downloads. */
  async download(name, action) {
    await action();
    const path = join(this.folder, name);
    const bytes = await eventually(async () => {
      assert(!(await readdir(this.folder)).some((file) => /\.(part|crdownload)$/.test(file)));
      const content = await readFile(path);
      assert(content.length > 0);
      return content;
    });
    await rm(path);
    return bytes;
  }

  /** The saved SGF after its header, without line breaks. */
  async saved(stem) {
    const sgf = await this.download(`${stem}.sgf`, () => this.click("#save"));
    return `${sgf}`.split("\n").slice(1).join("");
  }

  async command(line) {
    if (!(await this.page.$("#console[open]"))) await this.click("#console summary");
    await this.fill("#command", `${line}\n`);
  }

  /** Nothing sticks out sideways, or out of its button or heading. */
  async fits() {
    const spilled = await this.page.$$eval("html, button:not(.choice), dialog, th, h2", (all) => {
      return all.filter((one) => one.checkVisibility() && one.scrollWidth > one.clientWidth).map((one) => one.id || `${one.tagName} ${one.textContent.slice(0, 20)}`);
    });
    assert.deepEqual(spilled, []);
  }

  /** Waits until an element is wholly on the screen. */
  hasInView(selector) {
    const isInView = (one) => {
      const { top, left, bottom, right } = one.getBoundingClientRect();
      return one.checkVisibility() && top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    };
    return eventually(async () => assert(await this.page.$eval(selector, isInView), `${selector} is out of view`));
  }

  /** Fails on anything that axe-core calls serious or critical. */
  async isAccessible() {
    if (await this.page.evaluate(() => !window.axe)) {
      await this.page.evaluate(await readFile(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    }
    const faults = await this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      return grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`));
    });
    assert.deepEqual(faults, []);
  }
}
