// What only the exported site does.

import assert from "node:assert/strict";
import { SITE, scenario } from "./harness.js";

const options = { skip: !SITE };
const isInstalled = (tab) => tab.page.waitForFunction(() => navigator.serviceWorker.controller);

scenario("the site fetches one network, and plays offline after a first visit", "--book none --nodes 2000", async (tab, server) => {
  await tab.place("K10");
  await tab.marked("stone", 3);
  await isInstalled(tab);
  assert.deepEqual(server.sent.map(({ name }) => name).filter((name) => name.endsWith(".bin")), ["engine.bin", "networks/connect6.bin"]);
  await server.stop();
  await tab.reload();
  await tab.place("A1 A2");
  await tab.marked("stone", 7);
  await tab.click("#new", "[name=game][value=renju]", "#chooser-start");
  await tab.marked("stone", 0);
  await tab.place("C3");
  await tab.sees("#notice", /network has not been downloaded/);
  await server.restart();
  await tab.click("#pause");
  await tab.marked("stone", 2);
}, options);

scenario("an update keeps the games, and the networks that were there offline", "--book none --nodes 2000", async (first, server) => {
  await first.place("K10");
  await first.marked("stone", 3);
  await isInstalled(first);
  await server.stop();
  await server.restart(undefined, (name, bytes) => (name.endsWith("worker.js") ? `${bytes}`.replace('VERSION = "', "$&next") : bytes));
  await first.page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  await server.stop();
  let tab = first;
  while ((await tab.page.evaluate(() => caches.keys())).length > 1) {
    await tab.page.close();
    tab = await server.visit();
  }
  assert.match(await tab.page.evaluate(async () => (await caches.keys())[0]), / next/);
  await tab.marked("stone", 3);
  await tab.place("A1 A2");
  await tab.marked("stone", 7);
}, options);
