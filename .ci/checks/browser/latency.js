// A benchmark, not a check: the time from a click to its stone while the engine analyses.
//
//     INAROW=target/release/inarow node .ci/checks/browser/latency.js

import { launch, serve, visit } from "./harness.js";

/** Runs in the page. Each time is from the browser's stamp on the click to the end of a frame's work. */
function timeNextClick(vertex) {
  const selectors = { shown: `.stone[data-vertex=${vertex}]`, confirmed: `.last[data-vertex=${vertex}]` };
  const clicked = new Promise((resolve) => addEventListener("click", (event) => resolve(event.timeStamp), { once: true }));
  const times = Object.entries(selectors).map(async ([name, selector]) => {
    // The page draws inside an animation frame, so the next task runs after that frame's paint.
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        setTimeout(resolve);
      });
      observer.observe(document.getElementById("board"), { childList: true, subtree: true });
    });
    return [name, performance.now() - (await clicked)];
  });
  window.timing = Promise.all(times).then(Object.fromEntries);
}

const browser = await launch();
const server = await serve("--game connect6");
try {
  const { tab } = await visit(browser, server.url, { reducedMotion: "no-preference" });
  await tab.twoPeople();
  await tab.page.click("#analyse");
  const samples = [];
  // Points three apart make no threat, so the analysis never ends in an early proof.
  const vertices = [..."BEHLOR"].flatMap((column) => [2, 5, 8, 11, 14, 17].map((row) => column + row));
  for (const vertex of vertices) {
    await tab.page.locator(".candidate.best").waitFor();
    await tab.page.evaluate(timeNextClick, vertex);
    await tab.click(vertex);
    samples.push(await tab.page.evaluate(() => window.timing));
  }
  for (const name of ["shown", "confirmed"]) {
    const times = samples.map((sample) => sample[name]).sort((a, b) => a - b);
    const at = (share) => times[Math.ceil(share * times.length) - 1].toFixed(1);
    console.log(`${name}: median ${at(0.5)} ms, 90% ${at(0.9)} ms, worst ${at(1)} ms, ${times.length} clicks`);
  }
} finally {
  await browser.close();
  await server.stop();
}
