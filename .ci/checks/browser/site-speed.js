// A benchmark, not a check: the site's playouts a second against the executable's, and what it
// downloads before the first move.
//
//     INAROW=target/release/inarow SITE=FOLDER node .ci/checks/browser/site-speed.js

import { execFileSync } from "node:child_process";
import { launch, profile, serve } from "./harness.js";

const GAMES = { connect6: "b K10 w L11 w J11 b H10 b L9", gomoku: "b C3 w D5 b F4 w E3", renju: "b H8 w H9 b H6 w J7" };
const NODES = 600_000;
const ROUNDS = 3;

const commands = (game, round) => [`game ${game}`, "set hash 96", `set seed ${round}`, `gogui-play_sequence ${GAMES[game]}`];
const search = (game) => `reg_genturn ${game === "connect6" ? "w" : "b"}`;

function nativeMs(game, round, nodes) {
  const start = performance.now();
  const input = [...commands(game, round), `set nodes ${nodes}`, "set book none", search(game), ""].join("\n");
  execFileSync(process.env.INAROW, { input });
  return performance.now() - start;
}

function siteMs(tab, game, round) {
  const run = async (lines, timed) => {
    const { Gtp } = await import("./engine/gtp.js");
    const gtp = await new Promise((resolve) => {
      const opening = new Gtp({ opened: () => resolve(opening), closed() {}, traffic() {} });
      opening.connect();
    });
    await gtp.askAll([...lines, "set nodes 1", timed]);
    const start = performance.now();
    await gtp.askAll([lines.at(-1), timed]);
    return performance.now() - start;
  };
  return tab.page.evaluate(run, [...commands(game, round), "set book none", `set nodes ${NODES}`], search(game));
}

const browser = await launch();
for (const game of Object.keys(GAMES)) {
  const server = await serve(`--game ${game} --book none --nodes 100`);
  const { visit, close } = await profile(browser, server.url);
  const tab = await visit();
  await tab.place("H8");
  await tab.sees("#reason", /\w/);
  await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
  const bytes = server.sent.reduce((sum, file) => sum + file.bytes, 0);
  let [native, site] = [0, 0];
  for (let round = 1; round <= ROUNDS; round++) {
    native += nativeMs(game, round, NODES) - nativeMs(game, round, 1);
    site += await siteMs(tab, game, round);
  }
  const rate = (ms) => Math.round((1000 * ROUNDS * NODES) / ms);
  console.log(`${game}: ${rate(site)} of ${rate(native)} nodes a second, ${Math.round((100 * native) / site)}%; ${(bytes / 1e6).toFixed(2)} MB`);
  await close();
  await server.stop();
}
await browser.close();
