// Whole games on the page, by mouse, keyboard and touch.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { Tab, launch, serve, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

function scenario(name, flags, play, options) {
  test(name, async (t) => {
    const server = await serve(flags);
    t.after(server.stop);
    const { tab, problems, context } = await visit(browser, server.url, options);
    t.after(() => context.close());
    await play(tab, tab.page, server, t);
    assert.deepEqual(problems, []);
  });
}

scenario("tic-tac-toe is drawn, and one click starts again", "--game tictactoe", async (tab, page) => {
  await tab.twoPeople();
  await tab.click("B2 B2");
  await tab.sees("#status", "O to play");
  await tab.click("A3 C3 A1 A2 C2 B1 B3 C1");
  await tab.sees("#result-title", "Draw");
  await tab.marked("stone.black", "B2 C3 A2 B1 C1");
  await page.click("#result-again");
  await tab.marked("stone", 0);

  await page.selectOption("#black-player", "rules");
  await tab.sees("#reason", /B2/);
  await page.selectOption("#white-player", "random");
  await page.check("#auto-restart");
  await tab.sees("#result-again", /^New game in/);
  await page.locator("#result").waitFor({ state: "hidden" });
});

scenario("Connect6 is won across a reload and a restart of the server", "", async (tab, page, server, t) => {
  await tab.twoPeople();
  await tab.click("K10 A1 A3 L10");
  await tab.sees("#status", "Black to play, stone 2 of 2");
  await page.reload();
  await tab.sees("#status", "Black to play, stone 2 of 2");
  await tab.marked("stone", "K10 A1 A3 L10");
  await tab.click("M10 A5 A7");
  await tab.marked("last", "A5 A7");

  await server.stop();
  await tab.sees("#outage", /connection is lost/);
  t.after((await serve("--game renju", server.url.port)).stop);
  await page.locator("#outage").waitFor({ state: "hidden" });
  await tab.click("N10 O10 A9 A11 P10");
  await tab.sees("#result-title", "Black wins");
  await tab.marked("winning", "K10 L10 M10 N10 O10 P10");
  await page.reload();
  await tab.sees("#title", "Renju");
});

scenario("a record is opened, stepped through and saved, and its text stays text", "--level 1", async (tab, page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await tab.open("game.sgf", `\ufeff(;SZ[15]RU[gomoku]PB[${markup}]PW[黑]C[${markup}]\r\n;B[hh];W[ih];B[hg])`);
  await tab.marked("stone", "H8 J8 H9");
  await tab.sees("#black-name", markup);
  await tab.sees("#notes", markup);
  await page.click("#moves >> text=H8");
  await tab.marked("stone", "H8");
  await page.reload();
  await tab.sees("#white-name", "黑");
  await page.keyboard.press("ArrowRight");
  await tab.marked("stone", "H8 J8");

  for (const [content, cause] of [["(;B[hh];W[hh])", /occupied/], ["", /empty/], [" ".repeat(50_000), /47 KiB/]]) {
    await tab.open("bad.sgf", content);
    await tab.sees("#notice", cause);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.match(await readFile(await download.path(), "utf8"), /PW\[黑\].*;B\[hh\];W\[ih\];B\[hg\]\)\n$/s);

  const second = new Tab(await page.context().newPage());
  await second.page.goto(page.url());
  await second.marked("stone", "H8 J8");
});

scenario("the engine answers, explains, hints and analyses, by keyboard", "--level 2 --move-time 0.1", async (tab, page) => {
  await page.focus("#board");
  for (const key of ["ArrowUp", "Enter"]) await page.keyboard.press(key);
  await tab.marked("stone.black", "K11");
  await tab.sees("#reason", /[A-T]\d+.+\.$/);
  await tab.sees("#status", "Black to play, stone 1 of 2");
  await page.keyboard.press("h");
  await tab.marked("hint", 2);
  await page.keyboard.press("a");
  await tab.sees("#black-rate", /^Black \d+%$/);
  await page.keyboard.press("a");
  await page.keyboard.press("u");
  await tab.marked("stone", 0);
});

scenario("undo cuts a long search short", "--move-time 1000", async (tab, page) => {
  await tab.click("K10");
  await tab.sees("#activity", "Thinking");
  await tab.click("A1");
  await page.click("#undo");
  await tab.marked("stone", 0);
  await tab.sees("#status", "Black to play");
});

scenario("Renju marks and names a foul, and the console moves the board", "--game renju", async (tab, page) => {
  await tab.twoPeople();
  await page.click("#console summary");
  await page.fill("#command", "gogui-play_sequence b G8 w A1 b J8 w A2 b H7 w A3 b H9 w A4");
  await page.keyboard.press("Enter");
  await tab.marked("forbidden", "H8");
  await tab.click("H8");
  await tab.sees("#notice", /H8 is forbidden \(double three\)/);
  await tab.sees("#traffic .refused", /^\?\d+ illegal move/);
  await page.click("#pass");
  await tab.sees("#status", "White to play");
  await page.click("#analyse");
  await tab.marked("threat.white", "A5");
  await tab.sees("#verdict", "White wins in 1 turn");
});

scenario("empty boards and set-ups survive a reload, and unreadable storage is named", "--size 7x5", async (tab, page) => {
  await page.reload();
  await tab.sees("#size", "7 × 5");
  await page.click("#console summary");
  await page.fill("#command", "setup b A1 b B1 b C1 b G5");
  await page.keyboard.press("Enter");
  await tab.sees("#answer", /^=/);
  await tab.marked("stone", 4);
  await page.reload();
  await tab.marked("stone.black", "A1 B1 C1 G5");

  for (const [stored, message] of [["{", /cannot be read/], ['{"version":2}', /newer inarow/]]) {
    await page.evaluate((text) => sessionStorage.setItem("inarow", text), stored);
    await page.reload();
    await tab.sees("#notice", message);
    await tab.sees("#status", "Black to play");
  }
  assert.equal(await page.evaluate(() => sessionStorage.getItem("inarow")), '{"version":2}');
});

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, colorScheme: "dark" };

scenario("a phone plays a custom game", "--strategy lines", async (tab, page) => {
  const tap = async (vertex) => page.touchscreen.tap(...(await tab.locate(vertex)));
  await tap("D4");
  await tab.marked("ghost", "D4");
  await tap("D4");
  await tab.marked("stone", 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.tap("#new");
  await page.check("[value=custom]");
  for (const [name, value] of Object.entries({ width: 8, height: 5, k: 9, p: 3, q: 2 })) await page.fill(`[name=${name}]`, `${value}`);
  await page.tap("#chooser-start");
  await tab.sees("#chooser-error", /\w/);
  await tab.marked("stone", 3);
  await page.fill("[name=k]", "6");
  await page.tap("#chooser-start");
  await tab.sees("#title", "connect:8,5,6,3,2");
  await tap("H5");
  await tab.sees("#status", "Black to play, stone 2 of 2");
}, PHONE);
