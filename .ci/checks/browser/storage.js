// What the browser keeps: earlier games, old storage, and storage that fails.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { scenario } from "./harness.js";

scenario("New game and Open leave the unfinished game in the list", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 J9");
  await tab.click("#new", "#chooser-start");
  await tab.marked("stone", 0);
  await tab.place("A1");
  await tab.open("game.sgf", "(;RU[renju]PB[One]PW[Two];B[hh];W[aa];B[bb])");
  await tab.sees("#title", "Renju");
  await tab.click("#games");
  await tab.sees("#game-rows li", /^One – TwoOn the board · game.sgf.*\nPerson – PersonGomoku, 15 × 15 · 1 move.*\n.*2 moves.*$/);
  await tab.click("#game-rows .remove");
  await tab.press("Enter");
  await tab.sees("#game-count", "2 games");
  await tab.click("#game-rows li:last-child .choice");
  await tab.marked("stone", "H8 J9");
});

scenario("the list is live, ignores accents, and reopens a game with its seats", "--game gomoku --level 1", async (tab, { visit }) => {
  await tab.click("#swap");
  await tab.marked("stone", 1);
  await tab.click("#new");
  await tab.page.select("[name=opponent]", "person");
  await tab.click("#chooser-start", "#games");
  await tab.sees("#game-rows b", "Engine, beginner – Person");
  await (await visit()).open("club.sgf", "(;RU[renju]PB[Zoé]EV[Łódź]RE[W+R];B[hh])");
  await tab.page.bringToFront();
  await tab.sees("#game-count", "2 games");
  await tab.fill("#game-filter", "zoe lodz");
  await tab.sees("#game-rows li", /^Zoé – White.*White won by resignation[^\n]*$/);
  await tab.fill("#game-filter", "beginner");
  await tab.click("#game-rows .choice");
  await tab.sees("#black-player, #white-player", "search:1\nperson");
  await tab.place("A1");
  await tab.marked("stone", 3);
});

scenario("two tabs that edit one game each keep their own", "--game gomoku", async (tab, { visit }) => {
  await tab.twoPeople();
  await tab.place("H8");
  await tab.saved("gomoku");
  const other = await visit();
  await other.place("A1");
  await other.saved("gomoku");
  await tab.page.bringToFront();
  await tab.place("B2");
  await tab.saved("gomoku");
  for (const [one, stones] of [[other, "H8 A1"], [tab, "H8 B2"]]) {
    await one.page.bringToFront();
    await one.reload();
    await one.marked("stone", stones);
  }
});

/** As inarow 0.1.0 wrote it. */
function storeAsReleased() {
  if (localStorage.length > 0) return;
  const settings = { black: "person", white: "search:2", moveTime: "0.3", paused: false, analysis: false, sound: false, autoRestart: false, theme: "dark" };
  const game = (moves) => `(;FF[4]GM[1]CA[UTF-8]AP[inarow:0.1.0]INAROW[1]SZ[15]RU[renju]\nPB[One]\n${moves})`;
  const saved = { version: 1, flags: "search 6 none connect6 19", settings, shown: 2, reasons: [null, "J9 is a random choice."], isUnderWay: true };
  sessionStorage.setItem("inarow", JSON.stringify({ ...saved, sgf: game(";B[hh];W[ig];B[gg];W[aa]") }));
  localStorage.setItem("inarow", JSON.stringify({ ...saved, sgf: game(";B[aa]") }));
  new MutationObserver(() => document.body && (window.firstTheme ??= document.documentElement.dataset.theme ?? "")).observe(document, { childList: true, subtree: true });
}

scenario("what the released page stored opens whole, and dark from the start", "", async (tab) => {
  assert.equal(await tab.page.evaluate(() => window.firstTheme), "dark");
  for (let visit = 0; visit < 2; visit++) {
    await tab.marked("stone", "H8 J9");
    await tab.sees("#activity", "Move 2 of 4");
    await tab.sees("#reason", "I9 is a random choice.");
    await tab.sees("#black-name, #white-player, #move-time", "One\nsearch:2\n0.3");
    await tab.reload();
  }
  await tab.isAccessible();
  await tab.click("#games");
  await tab.sees("#game-count", "2 games");
}, { prepare: storeAsReleased });

scenario("a game in the released database opens whole, as does its link", "--game renju", async (first, { visit, url }) => {
  const released = JSON.parse(readFileSync(new URL("../../../tests/released/page.json", import.meta.url), "utf8"));
  await first.page.evaluate(async ({ localStorage: items, indexedDB: { entries, sources } }) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await result(indexedDB.deleteDatabase("inarow"));
    const request = indexedDB.open("inarow", 1);
    request.onupgradeneeded = () => {
      const [listed, files] = ["entries", "sources"].map((name) => request.result.createObjectStore(name));
      for (const [id, entry] of Object.entries(entries)) listed.put(entry, id);
      for (const [id, text] of Object.entries(sources)) files.put(new TextEncoder().encode(text), id);
    };
    (await result(request)).close();
    Object.assign(localStorage, items);
  }, released);
  await first.page.close();
  const tab = await visit();
  await tab.marked("stone", "H8 J9 G9 A1");
  assert.match(await tab.saved("renju"), /PB\[One\]PW\[Two\];B\[hh\]C\[centre\];W\[ig\]\(;B\[gg\];W\[ao\]\)\(;B\[ii\]\)/);
  await tab.press("Home");
  await (await visit(`${url}${released.link}`)).marked("stone", "H8 J9 G9 A1");
});

scenario("empty boards and set-ups survive a reload, and unreadable storage is named", "--size 7x5", async (tab) => {
  await tab.reload();
  await tab.sees("#size", "7 × 5");
  await tab.command("setup b A1 b B1 b C1 b G5");
  await tab.marked("stone", 4);
  await tab.saved("connect6");
  await tab.reload();
  await tab.marked("stone.black", "A1 B1 C1 G5");

  for (const [stored, message] of [["{", /cannot be read/], ['{"version":2}', /newer inarow/]]) {
    await tab.page.evaluate((text) => sessionStorage.setItem("inarow-board", text), stored);
    await tab.reload();
    await tab.sees("#notice", message);
  }
  assert.equal(await tab.page.evaluate(() => sessionStorage.getItem("inarow-board")), '{"version":2}');
});

function blockStorage() {
  const get = () => {
    throw new DOMException("blocked", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
}

function fillStorage() {
  Storage.prototype.setItem = IDBObjectStore.prototype.put = () => {
    throw new DOMException("full", "QuotaExceededError");
  };
}

for (const [name, prepare, message] of [["blocked", blockStorage, /refuses to store games/], ["full", fillStorage, /storage is full/]]) {
  scenario(`${name} storage gives a message and costs no game`, "--game gomoku", async (tab) => {
    await tab.twoPeople();
    await tab.place("H8 J9");
    await tab.sees("#notice", message);
    await tab.click("#new", "#chooser-start");
    await tab.marked("stone", 0);
    await tab.click("#games", "#game-rows .choice");
    assert.equal(await tab.saved("gomoku"), ";B[hh];W[ig])");
  }, { prepare });
}
