// A benchmark, not a check: the time from a click to its stone while the engine analyses, and
// from a key to the next position of a large tree.
//
//     INAROW=target/release/inarow node .ci/checks/browser/latency.js

import { launch, profile, serve } from "./harness.js";
import { bushyTree } from "./trees.js";

/** Runs in the page. Each time is from the browser's stamp on the event to the end of a frame's work. */
function timeNext(type, selectors) {
  const started = new Promise((resolve) => addEventListener(type, (event) => resolve(event.timeStamp), { once: true, capture: true }));
  const times = Object.entries(selectors).map(async ([name, selector]) => {
    // The page draws inside an animation frame, so the next task runs after that frame's paint.
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        setTimeout(resolve);
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    return [name, performance.now() - (await started)];
  });
  window.timing = Promise.all(times).then(Object.fromEntries);
}

function report(samples) {
  for (const name of Object.keys(samples[0])) {
    const times = samples.map((sample) => sample[name]).sort((a, b) => a - b);
    const at = (share) => times[Math.ceil(share * times.length) - 1].toFixed(1);
    console.log(`${name}: median ${at(0.5)} ms, 90% ${at(0.9)} ms, worst ${at(1)} ms, of ${times.length}`);
  }
}

async function clicks(tab) {
  await tab.twoPeople();
  await tab.click("#analyse");
  const samples = [];
  // Points three apart make no threat, so the analysis never ends in an early proof.
  for (const vertex of [..."BEHLOR"].flatMap((column) => [2, 5, 8, 11, 14, 17].map((row) => column + row))) {
    await tab.marked("candidate.best", 1);
    await tab.page.evaluate(timeNext, "click", { shown: `.stone[data-vertex=${vertex}]`, confirmed: `.last[data-vertex=${vertex}]` });
    await tab.place(vertex);
    samples.push(await tab.page.evaluate(() => window.timing));
  }
  await tab.click("#analyse");
  return samples;
}

async function steps(tab) {
  const sgf = bushyTree(12_500);
  console.log(`the tree has ${sgf.split(";").length - 1} nodes`);
  await tab.open("tree.sgf", sgf);
  await tab.shows("#study-pane");
  const samples = [];
  for (const key of ["ArrowRight", "ArrowLeft", "ArrowRight"].flatMap((key) => Array(20).fill(key))) {
    const node = await tab.page.$eval("#tree .current", (current) => current.dataset.node);
    await tab.page.evaluate(timeNext, "keydown", { step: `#tree .current:not([data-node="${node}"])` });
    await tab.press(key);
    samples.push(await tab.page.evaluate(() => window.timing));
  }
  return samples;
}

const browser = await launch();
const server = await serve("--game connect6");
const { visit, close } = await profile(browser, server.url);
try {
  const tab = await visit();
  report(await clicks(tab));
  report(await steps(tab));
} finally {
  await close();
  await browser.close();
  await server.stop();
}
