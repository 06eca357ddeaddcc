// A screen 320 pixels wide, by touch.

import assert from "node:assert/strict";
import { PHONE, scenario } from "./harness.js";
import { FLAWED } from "./trees.js";

const options = { viewport: PHONE };

scenario("a phone plays a custom game, with the main controls in reach", "--game renju --strategy lines", async (tab) => {
  const below = await tab.page.$$eval("#new, #board, #controls > .buttons button", (all) => {
    return all.filter((one) => one.getBoundingClientRect().bottom > innerHeight).map((one) => one.id);
  });
  assert.deepEqual(below, []);
  await tab.touch("D4");
  await tab.marked("ghost", "D4");
  await tab.sees("#callout", "D4: tap again");
  await tab.hasInView("#callout");
  await tab.touch("D4");
  await tab.marked("stone", 2);
  await tab.fits();

  await tab.tap("#new", "[value=custom]");
  for (const [name, value] of Object.entries({ width: 8, height: 5, k: 9, p: 3, q: 2 })) await tab.fill(`[name=${name}]`, `${value}`);
  await tab.fits();
  await tab.tap("#chooser-start");
  await tab.sees("#chooser-error", /\w/);
  await tab.marked("stone", 2);
  await tab.fill("[name=k]", "6");
  await tab.tap("#chooser-start");
  await tab.sees("#title", "6 in a row, 3 stones a turn, 2 to open");
  await tab.touch("H5");
  await tab.sees("#status", "Black to play, stone 2 of 2");
}, options);

scenario("a double tap on the point that ends a game leaves the game", "--game tictactoe", async (tab) => {
  await tab.twoPeople();
  await tab.touch("A1 A2 B1 B2 C1 C1");
  await tab.shows("#result");
  await tab.touch("C1 C3 B2");
  assert.equal(await tab.saved("tictactoe"), "RE[B+1];B[ac];W[ab];B[bc];W[bb];B[cc])");
}, options);

scenario("a phone studies: review, branches, marks, candidates, the editor and the list", "--game tictactoe", async (tab) => {
  await tab.open("flawed.sgf", FLAWED);
  await tab.marked("stone", 9);
  await tab.tap("#panes [value=review]", "#review");
  await tab.sees("#review", "Review again");
  await tab.tap("#mistakes button");
  await tab.marked("judged", "B3");
  await tab.hasInView("#judgement");
  await tab.fits();
  await tab.tap("#graph .missed-win");
  await tab.marked("stone", 5);

  await tab.tap("#first", "#panes [value=study]");
  await tab.marked("stone", 0);
  await tab.touch("A1");
  await tab.tap("#tools [value=square]");
  await tab.touch("A1");
  await tab.marked("square", "A1");
  await tab.tap("#delete");
  await tab.marked("stone", 0);
  await tab.tap("#restore", "#promote", "#tree .blank");
  await tab.marked("variation", "A1 B2");
  await tab.tap("#analyse", "#candidates button");
  await tab.sees("#board .expected", /^1/);
  await tab.tap("#candidates .bar");
  await tab.marked("barred", 1);
  await tab.sees("#verdict", "Proved a draw");
  await tab.fits();
  await tab.isAccessible();

  await tab.tap("#analyse", "#edit");
  await tab.shows("#draft");
  await tab.touch("A1 C3");
  await tab.tap("#draft-done", "#find-win");
  await tab.sees("#status", "X wins");
  await tab.tap("#games");
  await tab.sees("#game-count", "1 game");
  await tab.fits();
}, options);

scenario("a phone pastes a file of games, comments, passes, and shares the position", "--game renju", async (tab) => {
  await tab.tap("#more", "#paste");
  await tab.fill("#pasted", "(;PB[One];B[aa])(;PB[Two];B[hh];W[ig])");
  await tab.tap("#paste-open", "#game-rows li:last-child .choice");
  await tab.marked("stone", "H8 J9");
  await tab.tap("#more", "#numbers", "#pass");
  await tab.sees("#board .number", "1\n2");
  await tab.sees("#remark", /^Black passed/);
  await tab.fits();
  await tab.tap("#comment");
  await tab.page.keyboard.type("mine");
  assert.match(`${await tab.download("renju.sgf", () => tab.tap("#save"))}`, /;B\[\]C\[mine\]/);
  const png = await tab.download("renju.png", () => tab.tap("#more", "#picture"));
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  await tab.tap("#more", "#link");
  await tab.sees("#link-text", /#v=1&sgf=/);
  await tab.fits();
}, options);

scenario("a phone names a foul at the point", "--game renju", async (tab) => {
  await tab.open("fork.sgf", "(;RU[renju];B[mh];W[aa];B[lh];W[ac];B[ng];W[ae];B[nf];W[ag])");
  await tab.marked("forbidden", "O8");
  await tab.touch("O8");
  await tab.sees("#callout", /N8 is forbidden \(double three\)/);
  await tab.hasInView("#callout");
}, options);
