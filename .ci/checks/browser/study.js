// Variations, notes, analysis, the position editor and the review, by mouse and keyboard.

import assert from "node:assert/strict";
import { NATIVE_ONLY, scenario } from "./harness.js";
import { FLAWED } from "./trees.js";

scenario("a different stone starts a branch, which can be promoted, deleted and brought back", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 J9 K8");
  await tab.marked("last", "K8");
  await tab.press("ArrowLeft ArrowLeft");
  await tab.marked("stone", "H8");
  await tab.place("H9 G7");
  await tab.click("#panes [value=study]");
  await tab.sees("#tree text", "\nH8\nI9\nJ8\nH9\nG7");
  await tab.press("ArrowUp");
  await tab.marked("stone", "H8 J9");
  await tab.press("ArrowDown Home");
  await tab.marked("stone", 0);
  await tab.press("ArrowRight");
  await tab.marked("variation", "J9 H9");
  await tab.press("End");
  await tab.marked("stone", "H8 H9 G7");
  await tab.click("#promote");
  assert.equal(await tab.saved("gomoku"), ";B[hh](;W[hg];B[gi])(;W[ig];B[jh]))");

  await tab.click("#tree .white");
  await tab.marked("stone", "H8 H9");
  await tab.press("Delete");
  assert.equal(await tab.saved("gomoku"), ";B[hh];W[ig];B[jh])");
  await tab.click("#restore");
  assert.equal(await tab.saved("gomoku"), ";B[hh](;W[hg];B[gi])(;W[ig];B[jh]))");
  // Keys that come within one frame all count, though each starts from a button that is still off.
  await tab.page.evaluate(() => {
    for (const key of ["Delete", "z", "Home", "ArrowLeft", "Delete", "ArrowRight", "ArrowRight", "ArrowDown", "t"]) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }
  });
  assert.equal(await tab.saved("gomoku"), ";B[hh](;W[ig];B[jh])(;W[hg];B[gi]))");
  await tab.sees("#notice", "");
  await tab.press("v");
  await tab.sees("#board .number", "1\n2");
});

scenario("comments, labels and marks are edited, shown and saved as text", "--game gomoku", async (tab) => {
  const comment = "<b>a]\\ #1 hup";
  await tab.twoPeople();
  await tab.place("H8");
  await tab.click("#panes [value=study]", "#tools [value=triangle]");
  await tab.place("H8 A1 A1");
  await tab.click("#tools [value=label]");
  await tab.place("J9 K9");
  await tab.fill("#label", "<i>");
  await tab.place("K9");
  await tab.fill("#comment", comment);
  await tab.press("Escape ArrowLeft");
  await tab.sees("#comment", "");
  await tab.marked("label", 0);
  await tab.press("ArrowRight");
  assert.equal(await tab.saved("gomoku"), ";B[hh]C[<b>a\\]\\\\ #1 hup]TR[hh]LB[ig:A][jg:<i>])");
  await tab.reload();
  await tab.sees("#comment", comment);
  await tab.sees("#board .label", "A\n<i>");
  await tab.marked("triangle", "H8");
  await tab.isAccessible();
});

scenario("a comment may be longer than a line of the protocol", "--game gomoku", async (tab) => {
  const comment = "黑😀 é\n".repeat(20_000).trim();
  await tab.click("#panes [value=study]");
  await tab.usable("#comment");
  await tab.page.$eval("#comment", (box, text) => (box.focus(), (box.value = text), box.dispatchEvent(new Event("input"))), comment);
  await tab.saved("gomoku");
  await tab.reload();
  await tab.sees("#comment", comment);
});

scenario("candidates show their lines, can be barred, and are never of another position", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 J9");
  await tab.press("a");
  await tab.sees("#black-rate", /^Black \d+%$/);
  const height = () => tab.page.$eval("#analysis", (card) => card.offsetHeight);
  const fullHeight = await height();
  await tab.page.hover("#candidates tr");
  await tab.sees("#board .expected.on-black", /^1/);
  await tab.click("#candidates .bar");
  const [barred] = await tab.marked("barred", 1);
  assert.equal(await height(), fullHeight);
  await tab.page.hover("#status");
  assert(!(await tab.marked("candidate", 5)).includes(barred));
  await tab.click("#panes [value=study]", "#tools [value=bar]");
  await tab.place("A1");
  await tab.marked("barred", `A1 ${barred}`);
  await tab.click("#allow-all");
  await tab.marked("barred", 0);
  await tab.marked("candidate", 5);

  // What is on show in the very frame in which the stone goes.
  const figures = tab.page.evaluate(async () => {
    document.getElementById("back").click();
    await new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById("stones"), { childList: true }));
    const { offsetHeight } = document.getElementById("analysis");
    return [document.getElementById("black-rate").textContent, document.querySelectorAll(".candidate").length, offsetHeight];
  });
  assert.deepEqual(await figures, ["", 0, fullHeight]);
});

scenario("in Connect6 candidates, barred points and numbers are about the whole turn", "", async (tab) => {
  await tab.twoPeople();
  await tab.place("K10 J9 L9");
  await tab.press("v a");
  await tab.sees("#board .number", "1\n2\n2");
  await tab.marked("candidate.best", 2);
  await tab.click("#candidates .bar");
  const [barred] = await tab.marked("barred", 1);
  await tab.page.hover("#status");
  await tab.sees("#candidates td:first-child", /^(\w+ \w+\n?){5}$/);
  assert(!(await tab.marks("candidate")).includes(barred));
  await tab.place("A1");
  await tab.marked("latest", "A1");
  await tab.marked("barred", barred);
  await tab.place("A2");
  await tab.marked("barred", 0);
});

scenario("a position is set up, its win is found, and each defence is answered", "--game gomoku", async (tab) => {
  await tab.press("e");
  await tab.shows("#draft");
  await tab.place("F8 G8 H9 H10 B2 B2");
  await tab.click("#brushes [value=white]");
  await tab.place("A1 A15 P1 P15 C3");
  await tab.click("#brushes [value=erase]");
  await tab.place("C3");
  await tab.isAccessible();
  await tab.click("#draft-done");
  await tab.sees("#status", "Black to play");
  await tab.press("f");
  await tab.sees("#drill-message", /^Black has a forced win/);
  await tab.sees("#status", "White to play");
  for (const defence of ["B4", "O4"]) {
    await tab.place(defence);
    await tab.marked("stone.black", 6);
    await tab.sees("#reason", /Black wins in \d+ turns?\.$/);
    await tab.press("u");
    await tab.marked("stone", 9);
  }
  await tab.click("#drill-stop");
  assert.match(await tab.saved("gomoku"), /^AB(\[..\]){4}AW(\[..\]){4}PL\[B\];B\[..\]\(;W/);

  await tab.open("even.sgf", "(;RU[tictactoe];B[bb])");
  await tab.sees("#title", "Tic-tac-toe");
  await tab.press("f");
  await tab.sees("#drill-message", "Neither side can force a win.");
  await tab.press("ArrowLeft ArrowRight");
  await tab.shows("#drill", false);
});

scenario("a review marks the mistakes, and leads to them and to the better lines", "--game tictactoe", async (tab) => {
  await tab.open("flawed.sgf", FLAWED);
  await tab.marked("stone", 9);
  await tab.press("r");
  await tab.sees("#review", "Review again");
  await tab.sees("#mistakes li", "2. B3, blunder\n5. B1, missed win");
  await tab.press("[");
  await tab.marked("judged.missed-win", "B1");
  await tab.sees("#judgement", /A missed win/);
  const [better] = await tab.marked("better", 1);
  await tab.isAccessible();
  await tab.click("#better");
  await tab.marked("last", better);
  await tab.marked("expected", better);
  await tab.sees("#ribbon-text", "Not the game");
  await tab.sees("#judgement", /A missed win/);
  await tab.click("#ribbon-end");
  await tab.marked("judged", "B1");
  await tab.click("#mistake-before");
  await tab.marked("judged.blunder", "B3");
  await tab.click("#mistake-after");
  await tab.marked("judged", "B1");
  const { x, y, width } = await (await tab.page.$("#graph")).boundingBox();
  await tab.page.mouse.click(x + width / 3, y + 60);
  await tab.marked("stone", 3);
  await tab.reload();
  await tab.sees("#mistakes li", /blunder\n.*missed win/);
});

scenario("a Connect6 mistake is named by its whole turn", "--nodes 2000", async (tab) => {
  await tab.open("six.sgf", "(;RU[connect6]AB[ba][ca][da][ea]AW[aa][hj][ij][jj][kj]PL[B];B[fa];B[ss];W[lj];W[mj])");
  await tab.sees("#status", "White wins");
  await tab.press("r");
  await tab.sees("#mistakes li", "1. F19 T1, missed win");
});

scenario("the keyboard alone plays, branches, reviews and keeps records", "--game tictactoe", async (tab) => {
  await tab.open("flawed.sgf", FLAWED);
  await tab.marked("stone", 9);
  await tab.press("r");
  await tab.sees("#review", "Review again");
  await tab.press("Home ]");
  await tab.marked("judged.blunder", "B3");
  const [better] = await tab.marked("better", 1);
  await tab.press("b");
  await tab.marked("last", better);
  await tab.press("t Delete");
  await tab.marked("stone", "B2");
  await tab.usable("#restore");
  await tab.press("z");
  await tab.marked("last", better);
  const sgf = await tab.download("flawed.sgf", () => tab.press("s"));
  assert.match(`${sgf}`, /\(;W\[ba\][^(]*blunder/);
  assert.doesNotMatch(`${sgf}`, /^[^(]*\([^(]*\(;W\[ba\]/);
  const png = await tab.download("flawed.png", () => tab.press("i"));
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  await tab.press("l");
  await tab.sees("#link-text", /#v=1&sgf=/);
  await tab.press("Escape n Enter");
  await tab.marked("stone", 0);
  await tab.press("x");
  await tab.marked("stone.black", 1);
  await tab.press("g");
  await tab.sees("#game-count", "2 games");
});

scenario("a review can be cancelled, and a server that dies in one costs no game", "--game gomoku --nodes 1000000000", async (tab, server) => {
  // The last turn is proved at once, and the first ones never.
  await tab.open("long.sgf", "(;RU[gomoku];B[hh];W[aa];B[ih];W[oo];B[jh];W[ao];B[kh];W[oa];B[lh])");
  await tab.marked("stone", 9);
  await tab.click("#panes [value=review]", "#review");
  await tab.sees("#review-status", /^[1-8] of 9 turns judged/);
  await tab.press("ArrowLeft");
  await tab.marked("stone", 8);
  await tab.click("#review");
  await tab.sees("#review", "Review again");
  await tab.sees("#review-status", /^Only moves? .*9 ha\w+ been judged, of 9/);

  await tab.click("#review");
  await tab.shows("#progress");
  await server.stop();
  await tab.sees("#notice", /review was cut short/);
  await server.restart();
  await tab.ready();
  await tab.press("End");
  await tab.sees("#status", "Black wins");
  await tab.sees("#judgement", /win rate is 100%/);
}, NATIVE_ONLY);

scenario("without a database the explorer says what it needs", "", async (tab) => {
  await tab.click("#panes [value=explore]");
  await tab.shows("#no-database");
});
