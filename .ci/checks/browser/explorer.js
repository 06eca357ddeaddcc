// The explorer of the position database.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NATIVE_ONLY, scenario } from "./harness.js";

const GAMES = `(;RU[renju]PB[<b>Ann</b>]PW[Bo]DT[2019]RE[B+R];B[hh];W[hg];B[ig])
  (;RU[renju]PB[Bo]PW[Cy]DT[2024]RE[0];B[hh];W[gh];B[gi];W[aa])(;RU[renju]RE[W+R];B[hh];W[ig])`;

const folder = mkdtempSync(join(tmpdir(), "inarow-"));
const [database, record] = ["games.db", "games.sgf"].map((name) => join(folder, name));
process.once("exit", () => rmSync(folder, { recursive: true }));
writeFileSync(record, GAMES);
execFileSync(process.env.INAROW, ["db", "import", database, record]);

scenario("the explorer counts, filters, plays a move and opens a game", `--game renju --db ${database}`, async (tab) => {
  await tab.twoPeople();
  await tab.click("#panes [value=explore]", "#explorer-moves button");
  await tab.marked("stone", "H8");
  await tab.sees("#explorer-moves td:nth-child(2)", "3\n2\n1");
  await tab.sees("#board .known", "2\n1");
  await tab.sees("#explorer-games b", "Game 3\nBo – Cy\n<b>Ann</b> – Bo");
  await tab.click("#explorer summary");
  await tab.isAccessible();
  await tab.fill("[name=player]", "bo");
  await tab.sees("#explorer-moves td:nth-child(2)", "2\n2");
  await tab.fill("[name=since]", "2020");
  await tab.sees("#explorer-games b", "Bo – Cy");
  await tab.click("#explorer-games button");
  await tab.sees("#activity", "Move 1 of 4");
}, NATIVE_ONLY);
