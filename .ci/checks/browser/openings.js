// Opening rules.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";

const choice = (number) => `#opening-choices button:nth-child(${number})`;

scenario("two people go through Soosyrv-8, across a reload", "--opening-rule soosyrv-8", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 H9 J9");
  await tab.marked("expected", "H8 H9 J9");
  await tab.click(choice(1));
  await tab.sees("#opening-remark", /D4 Kagetsu/);
  await tab.shows("#pass", false);
  await tab.place("G7");
  await tab.page.select("#fifths", "2");
  await tab.isAccessible();
  await tab.click(choice(2));
  await tab.marked("stone", 4);
  await tab.place("J8 K10");
  await tab.click(choice(3));
  await tab.sees("#status", "Opening: White to choose");
  assert.match(await tab.saved("renju"), /ACTION\[offer J8 K10\]/);
  await tab.reload();
  await tab.marked("expected", "J8 K10");
  await tab.place("K10");
  await tab.sees("#status", "White to play");
  await tab.click("#undo");
  await tab.marked("expected", "J8 K10");
});

scenario("the engine swaps, and the seats follow", "--nodes 2000", async (tab) => {
  await tab.click("#new", "[name=game][value=caro]");
  await tab.page.select("[name=rule]", "swap2");
  await tab.click("#chooser-start");
  await tab.sees("#status", "Opening: Black to choose");
  await tab.place("H8 A1 J9");
  await tab.click(choice(1));
  await tab.sees("#reason", /^swap\./);
  await tab.sees("#white-player", "person");
  await tab.place("G7");
  await tab.marked("stone", 5);
});

scenario("a variation among the first stones keeps the rule", "--opening-rule swap2", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8 H9 J9");
  await tab.click(choice(1));
  await tab.marked("stone", 3);
  await tab.press("ArrowLeft");
  await tab.marked("stone", "H8 H9");
  await tab.place("G7");
  await tab.sees(choice(1), /^swap/);
  await tab.press("ArrowLeft ArrowLeft");
  await tab.marked("stone", "H8");
  await tab.place("A1 B2");
  await tab.click(choice(1));
  await tab.marked("stone", "H8 A1 B2");
  assert.deepEqual((await tab.saved("gomoku-standard")).match(/place[^\]]*/g), ["place H8 H9 J9", "place H8 H9 G7", "place H8 A1 B2"]);
});
