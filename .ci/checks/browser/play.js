// Playing, by mouse and keyboard.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { NATIVE_ONLY, scenario } from "./harness.js";

scenario("tic-tac-toe is drawn, and one click starts again", "--game tictactoe", async (tab) => {
  await tab.twoPeople();
  await tab.place("B2 B2");
  await tab.sees("#status", "O to play");
  await tab.place("A3 C3 A1 A2 C2 B1 B3 C1");
  await tab.sees("#status", "Draw");
  await tab.marked("stone.black", "B2 C3 A2 B1 C1");
  await tab.isAccessible();
  await tab.click("#result-again");
  await tab.marked("stone", 0);

  await tab.click("#new");
  await tab.page.select("[name=opponent]", "itself");
  await tab.page.select("[name=level]", "rules");
  await tab.isAccessible();
  await tab.click("#chooser-start", "#auto-restart");
  await tab.sees("#result-again", /^Play again in/);
  await tab.shows("#result", false);
});

scenario("a double click on a dialog's button places no stone, and a restart waits for a dialog", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await tab.click("#new");
  await tab.page.click("#chooser .close", { count: 2, delay: 30 });
  await tab.place("A1 A2 B1 B2 C1 C2 D1 D2 E1");
  await tab.marked("stone", 9);
  await tab.click("#auto-restart", "#games");
  await tab.sees("#result-again", "Play again");
  await sleep(4000);
  await tab.marked("stone", 9);
  await tab.press("Escape");
  await tab.marked("stone", 0);
});

scenario("columns have an I in five in a row, for showing and for typing", "--game renju", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 H9 J9");
  await tab.sees("#moves button", "H8\nH9\nI9");
  await tab.sees("#opening-remark", "D4 Kagetsu");
  await tab.click("#more", "#paste");
  await tab.fill("#pasted", "h8 j10");
  await tab.click("#paste-open");
  await tab.marked("stone", "H8 K10");
  await tab.click("#more", "#columns");
  await tab.sees("#moves button", "H8\nK10");
  await tab.sees(".coordinates", /HHJJ/);
});

scenario("Connect6 is won across a reload and a restart of the server", "", async (tab, server) => {
  await tab.twoPeople();
  await tab.place("K10 A1 A3 L10");
  await tab.sees("#status", "Black to play, stone 2 of 2");
  await tab.saved("connect6");
  await tab.reload();
  await tab.sees("#status", "Black to play, stone 2 of 2");
  await tab.marked("stone", "K10 A1 A3 L10");
  await tab.place("M10 A5 A7");
  await tab.marked("last", "A5 A7");

  await server.stop();
  await tab.sees("#outage", /connection is lost/);
  assert.match(await tab.saved("connect6"), /W\[ao\];W\[am\]\)$/);
  await server.restart("--game renju");
  await tab.ready();
  await tab.place("N10 O10 A9 A11 P10");
  await tab.sees("#status", "Black wins");
  await tab.marked("winning", "K10 L10 M10 N10 O10 P10");
  assert.match(await tab.saved("connect6"), /^RE\[B\+1\]/);
  await tab.reload();
  await tab.sees("#title", "Renju");
}, NATIVE_ONLY);

scenario("the engine answers in plain words, and half a hint stays", "--level 2 --nodes 2000", async (tab) => {
  await tab.page.$eval("#board", (board) => board.focus());
  await tab.press("Enter Enter");
  await tab.marked("stone.white", 2);
  await tab.marked("mention", (await tab.marks("stone.white")).join(" "));
  await tab.sees("#reason", /^[A-T]\d+ and [A-T]\d+ look \D+\.$/);
  await tab.press("h");
  const [first, second] = await tab.marked("hint", 2);
  await tab.place(second);
  await tab.sees("#status", "Black to play, stone 2 of 2");
  await tab.marked("hint", first);
  await tab.press("u");
  await tab.marked("stone", 3);
});

scenario("an engine that finishes a turn claims only its own stone, and sides change at once", "--level 2", async (tab) => {
  await tab.click("#new");
  await tab.page.select("[name=color]", "white");
  await tab.page.select("[name=level]", "search:1");
  await tab.click("#chooser-start");
  await tab.sees("#status", "White to play, stone 1 of 2");
  await tab.sees("#black-player", "search:1");
  await tab.place("A1");
  await tab.marked("last", "A1");
  await tab.click("#swap");
  await tab.sees("#status", "Black to play, stone 1 of 2");
  const own = (await tab.marks("stone.white")).filter((vertex) => vertex !== "A1");
  await tab.sees("#reason", new RegExp(`^${own} looks \\D+$`));

  // Choosing the engine for one's own side changes sides too, and the list lets shortcuts through.
  await tab.page.focus("#black-player");
  await tab.page.select("#black-player", "search:2");
  await tab.sees("#white-player", "person");
  await tab.sees("#status", "White to play, stone 1 of 2");
  await tab.press("p");
  await tab.sees("#pause", "Resume");
  await tab.sees("#ribbon-text", "Paused");
  await tab.shows("#ribbon");
  await tab.sees("#black-player", "search:2");
});

scenario("undo cuts a long search short, and what is played next is the main line", "--move-time 1000 --book none", async (tab) => {
  await tab.place("K10");
  await tab.sees("#activity", "Thinking");
  await tab.place("A1");
  await tab.click("#undo");
  await tab.marked("stone", 0);
  await tab.sees("#status", "Black to play");
  await tab.place("J10");
  assert.equal(await tab.saved("connect6"), "(;B[ij])(;B[jj]))");
});

scenario("Renju names a foul and a pass, and the console moves the board", "--game renju", async (tab) => {
  await tab.twoPeople();
  await tab.command("gogui-play_sequence b G8 w A1 b J8 w A2 b H7 w A3 b H9 w A4");
  await tab.marked("forbidden", "H8");
  await tab.place("H8");
  await tab.sees("#notice", /H8 is forbidden \(double three\)/);
  await tab.sees("#traffic .refused", /^\?\d+ illegal move/);
  await tab.click("#pass");
  await tab.sees("#remark", "Black passed. If White passes too, the game is a draw.");
  await tab.click("#analyse");
  await tab.marked("threat.white", "A5");
  await tab.sees("#verdict", "White wins in 1 turn");
  await tab.isAccessible();
  await tab.click("#pass");
  await tab.sees("#remark", "Both sides passed.");

  await tab.open("foul.sgf", "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])");
  await tab.sees("#remark", "Black's H8 is a foul (double three).");
  await tab.sees("#status", "White wins");
  await tab.marked("last", "H8");
});
