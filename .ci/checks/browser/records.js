// Records in and out: files, drops, pastes, links and pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { basename, delimiter } from "node:path";
import { gzipSync } from "node:zlib";
import { scenario } from "./harness.js";
import { bushyTree } from "./trees.js";

const MARKUP = "<img src=x onerror=alert(1)>";

/** Hands the page text or a file as a drop or a paste does. */
function hand(tab, type, text, name) {
  const send = (type, text, name) => {
    const data = new DataTransfer();
    if (name) data.items.add(new File([text], name));
    else data.setData("text/plain", text);
    document.body.dispatchEvent(Object.assign(new Event(type, { bubbles: true, cancelable: true }), { dataTransfer: data, clipboardData: data }));
  };
  return tab.page.evaluate(send, type, text, name);
}

scenario("a record is opened, stepped through and saved, and its text stays text", "--level 1", async (tab, { visit }) => {
  await tab.open("game.sgf", `\ufeff(;SZ[15]RU[gomoku]PB[${MARKUP}]PW[黑]GC[${MARKUP}]\r\n;B[hh]C[${MARKUP}];W[ih];B[hg])`);
  await tab.marked("stone", "H8 J8 H9");
  await tab.sees("#black-name", MARKUP);
  await tab.sees("#notes", MARKUP);
  await tab.click("#moves button");
  await tab.sees("#comment", MARKUP);
  await tab.reload();
  await tab.sees("#white-name", "黑");
  await tab.press("ArrowRight");
  await tab.marked("stone", "H8 J8");

  await tab.open("bad.sgf", "(;B[hh];W[hh])");
  await tab.sees("#notice", /Cannot open .*bad.sgf: .*occupied/);
  await tab.open("empty.sgf", "");
  await tab.sees("#notice", /the file is empty/);
  await tab.open("bomb.gz", Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(1 << 20, " ")))));
  await tab.sees("#notice", /limit of 128 MiB/);
  assert.match(await tab.saved("game"), /PW\[黑\].*;W\[ih\];B\[hg\]\)$/);
  await (await visit()).marked("stone", "H8 J8");
});

scenario("a file of several games gives a list, and drops and pastes open", "--game renju", async (tab) => {
  await hand(tab, "drop", `(;PB[${MARKUP}]PW[Two]RE[W+R];B[hh])(;B[h])(;PB[Three]RE[0];B[aa];W[bb])`, "games.sgf");
  await tab.sees("#game-rows b", `1. ${MARKUP} – Two\n2. No names\n3. Three – White`);
  await tab.sees("#game-rows li", /White won by resignation · 1 move\n.*is not a point/);
  await tab.isAccessible();
  await tab.fill("#game-filter", "draw");
  await tab.sees("#game-count", "1 game");
  await tab.click("#game-rows .choice");
  await tab.marked("stone", "A15 B14");
  await tab.click("#games", "#file-games", "#game-rows .choice");
  await tab.sees("#white-name", "Two");

  await hand(tab, "paste", "https://www.playok.com/p/?g=gm+h8i9j10");
  await tab.marked("stone", "H8 J9 K10");
  await tab.click("#more", "#paste");
  await tab.fill("#pasted", "H8 G7");
  await tab.click("#paste-open");
  await tab.marked("stone", "H8 G7");
});

scenario("a link holds the position, and a picture shows it", "--game connect6 --size 9", async (tab, { visit, url }) => {
  await tab.twoPeople();
  await tab.place("E5 D4");
  await tab.marked("last", "D4");
  await tab.click("#more", "#link");
  await tab.sees("#link-text", /#v=1&sgf=[\w-]+$/);
  const link = await tab.text("#link-text");
  await tab.press("Escape");

  const png = await tab.download("connect6.png", () => tab.click("#more", "#picture"));
  const brightness = await tab.page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    // The blue of E5, of D4 and of bare wood.
    return [[0.5, 0.5], [0.4, 0.6], [0.25, 0.25]].map(([x, y]) => Math.floor(pen.getImageData(x * image.width, y * image.height, 1, 1).data[2] / 86));
  }, png.toString("base64"));
  assert.deepEqual(brightness, [0, 2, 1]);

  await tab.place("A1");
  await tab.marked("stone", 3);
  const other = await visit(link);
  await other.marked("stone", "E5 D4");
  await other.sees("#status", "White to play, stone 2 of 2");
  assert.equal(await other.page.evaluate(() => location.hash), "");
  await (await visit(`${url}#v=2&sgf=x`)).sees("#notice", /needs a newer inarow/);
});

scenario("the page asks once which game a record is of, and before it opens a cut one", "", async (tab) => {
  await tab.open("game.txt", "h8 i9 j10 g7");
  await tab.sees("#answers button", "Gomoku\nStandard Gomoku\nRenju\nCaro\nCaro with overlines");
  await tab.isAccessible();
  await tab.click("#answers button:nth-child(3)");
  await tab.marked("stone", "H8 J9 K10 G7");
  await tab.sees("#title", "Renju");
  await tab.open("next.sgf", "(;GM[4];B[aa])");
  await tab.marked("stone", "A15");

  await tab.open("picture.png", Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\nh8\nh8\n", "latin1"));
  await tab.sees("#notice", /picture.png: it holds no game/);
  const cut = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9";
  await tab.open("cut.psq", cut);
  await tab.click("#question .close");
  await tab.marked("stone", "A15");
  await tab.open("cut.psq", cut);
  await tab.click("#answers button");
  await tab.marked("stone", "H8 J7");
});

scenario("a foul stays in a link, and moves after one in a study", "", async (tab, { visit }) => {
  await tab.open("foul.sgf", "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag](;B[oo])(;B[hh];W[bb]))");
  await tab.shows("#study-pane");
  await tab.press("End ArrowDown");
  await tab.marked("last", "H8");
  await tab.click("#more", "#link");
  await tab.sees("#link-text", /#v=1&sgf=/);
  const link = await tab.text("#link-text");
  await tab.press("Escape ArrowUp");
  await tab.marked("last", "P1");
  await tab.press("Delete");
  await tab.marked("stone", 8);
  await tab.saved("foul");
  await tab.reload();
  assert.match(await tab.saved("foul"), /;W\[ag\];B\[hh\];W\[bb\]\)$/);
  const other = await visit(link);
  await other.marked("last", "H8");
  await other.sees("#status", /^White wins/);
});

/** Opens a tree, adds a branch and a comment, reloads, saves and opens again. */
function keepsAll(name, read) {
  scenario(`${name} loses nothing through an edit, a reload and a save`, "--game gomoku", async (tab) => {
    const source = await read();
    const convert = (input) => `${execFileSync(process.env.INAROW, ["convert", "-", "--game", "gomoku"], { input, maxBuffer: 1 << 28, stdio: "pipe" })}`;
    const save = (file = "again.sgf") => tab.download(file, () => tab.click("#save"));
    await tab.open(name, source);
    await tab.shows("#study-pane");
    await tab.press("ArrowRight");
    await tab.marked("stone", 1);
    await tab.place("P1");
    await tab.marked("last", "P1");
    await tab.fill("#comment", "mine");
    await tab.press("Escape ArrowLeft");
    await tab.marked("stone", 1);
    await tab.reload();
    const saved = await save(name.replace(/\w+$/, "sgf"));
    await tab.open("again.sgf", saved);
    await tab.marked("stone", 0);
    assert((await save()).equals(saved), "the reopened tree differs");
    // Without the new branch, it is the tree of the file.
    await tab.press("ArrowRight");
    await tab.marked("variation.next", 1);
    await tab.place("P1");
    await tab.sees("#comment", "mine");
    await tab.press("Delete");
    assert(`${await save()}` === convert(source), "the saved tree differs");
  });
}

const LIBRARY = Buffer.from("\xffRenLib\xff\x03\x00" + "\xff".repeat(10) + "\x78\x18note\0\0\x68\x81\0\x01A\0\x69\x40\x69\x40", "latin1");
keepsAll("labels.lib", () => LIBRARY);
keepsAll("large.sgf", () => bushyTree(40_000));
// $RECORDS may name more files, each a Gomoku tree with variations.
for (const path of process.env.RECORDS?.split(delimiter) ?? []) keepsAll(basename(path), () => readFile(path));
