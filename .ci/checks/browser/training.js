// Clocks, levels, puzzles and retrying mistakes.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { FLAWED } from "./trees.js";

async function startWithClock(tab, system, fields) {
  await tab.click("#new");
  await tab.page.select("[name=system]", system);
  for (const [name, value] of Object.entries(fields)) await tab.fill(`[name=${name}]`, `${value}`);
  await tab.isAccessible();
  await tab.click("#chooser-start");
  await tab.shows("#chooser", false);
}

scenario("an increment is added, a pause holds the clocks, and they survive a reload", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await startWithClock(tab, "fischer", { minutes: 10, increment: 600 });
  await tab.place("H8 J9");
  await tab.sees("#white-time", /^(19|20):/);
  await tab.sees("#black-time", /^9:/);
  await tab.press("p");
  await tab.sees("#pause", "Resume");
  const times = await tab.text("#clocks b");
  await tab.reload();
  await tab.sees("#clocks b", times);
});

scenario("byo-yomi spends its periods, and the game is lost on time", "--game gomoku --level 1", async (tab) => {
  await startWithClock(tab, "byoyomi", { minutes: 0, period: 2, periods: 2 });
  await tab.sees("#black-time", "0:02.0 ×2");
  await tab.place("H8");
  await tab.sees("#black-time", /×1/);
  await tab.sees("#status", "White won on time");
  await tab.place("A1");
  assert.match(await tab.saved("gomoku"), /^RE\[W\+T\];B\[hh\];W\[..\]\)$/);
  await tab.reload();
  await tab.sees("#status", "White won on time");
});

scenario("three losses in a row suggest a lower level", "--game gomoku --level 2", async (tab) => {
  for (let game = 0; game < 3; game++) {
    await startWithClock(tab, "byoyomi", { minutes: 0, period: 1, periods: 1 });
    await tab.place("H8");
    await tab.sees("#status", "White won on time");
    await tab.shows("#result-level", game === 2);
  }
  await tab.click("#result-level");
  await tab.sees("#white-player", "search:1");
});

scenario("a puzzle takes either winning move, refuses another, and comes back", "--game gomoku", async (tab) => {
  const three = (row) => `(;RU[gomoku]AB[g${row}][h${row}][i${row}]AW[gm][hm][im]PL[B];B[j${row}])`;
  await tab.click("#panes [value=puzzles]");
  await tab.open("own.sgf", [..."hgfed"].map(three).join(""), "#puzzle-file");
  await tab.sees("#exercise-message", "Black to play and win.");
  await tab.place("P1");
  await tab.sees("#exercise-message", /Try again/);
  await tab.marked("wrong", "P1");
  await tab.click("#hint");
  await tab.marked("hint", 1);
  await tab.isAccessible();
  for (const row of [8, 9, 10, 11]) {
    await tab.sees("#activity", "");
    await tab.place(row % 2 ? `F${row}` : `K${row}`);
    await tab.sees("#exercise-message", "Right. Go on.");
    const white = await tab.marks("stone.white");
    await tab.place((row % 2 ? ["E", "K"] : ["F", "L"]).map((column) => column + row).find((vertex) => !white.includes(vertex)));
    await tab.sees("#exercise-message", row === 8 ? /will come back/ : "Solved!");
    await tab.click("#exercise-next");
    await tab.sees("#exercise-message", "Black to play and win.");
  }
  await tab.marked("stone.black", "G8 H8 J8");
  await tab.sees("#puzzle-count", "Solved: 3 of 5. To come back: 1.");
  await tab.click("#games");
  await tab.sees("#game-count", "0 games");
});

scenario("a shipped Connect6 puzzle is solved by its hints", "--nodes 20000", async (tab) => {
  await tab.click("#panes [value=puzzles]");
  await tab.page.select("#puzzle-grade", "1");
  await tab.sees("#exercise-message", /to play and win/);
  while (!(await tab.text("#exercise-message")).startsWith("Solved")) {
    const stones = (await tab.marks("stone")).length;
    await tab.press("h");
    await tab.sees("#reason-label", "Hint");
    await tab.place((await tab.marks("hint")).join(" "));
    await tab.page.waitForFunction((most) => document.querySelectorAll(".stone").length > most || /^Solved/.test(document.getElementById("exercise-message").textContent), {}, stones + 3);
    await tab.sees("#activity", "");
  }
  await tab.sees("#status", /wins/);
});

scenario("each mistake is retried until a good turn is found", "--game tictactoe", async (tab) => {
  await tab.twoPeople();
  await tab.open("flawed.sgf", FLAWED);
  await tab.marked("stone", 9);
  await tab.press("r");
  await tab.click("#retry");
  await tab.sees("#exercise-message", /^1 of 2. The game had B3 \(blunder\)/);
  await tab.marked("variation", 0);
  await tab.place("A2");
  await tab.sees("#exercise-message", "That leaves 0%, and 50% is possible. Try again.");
  await tab.place("C1");
  await tab.sees("#exercise-message", "Good.");
  await tab.click("#exercise-next");
  await tab.sees("#exercise-message", /^2 of 2/);
  await tab.place("A1");
  await tab.sees("#exercise-message", "Good. That was the last one.");
});
