// The page in each language. $SHOTS may name a folder for screenshots.

import assert from "node:assert/strict";
import { join } from "node:path";
import { DESKTOP, PHONE, scenario } from "./harness.js";
import { LANGUAGES, english } from "./messages.js";

const RENJU = "(;RU[renju];B[hh];W[hg];B[ig];W[gi];B[oo];W[gg];B[aa];W[ao];B[gh];W[oa];B[ih];W[fh])";

for (const [tag, language] of Object.entries(LANGUAGES)) {
  const prepare = `Object.defineProperty(navigator, "languages", { value: ["tlh", "${tag}"] })`;
  scenario(`a browser in ${tag} gets ${language}, with nothing cut off or left in English`, "--game renju --nodes 1500", async (tab) => {
    const look = async (name) => {
      for (const [device, viewport] of Object.entries({ phone: { ...PHONE, hasTouch: false }, desktop: DESKTOP })) {
        await tab.page.setViewport(viewport);
        await tab.fits();
        if (process.env.SHOTS) await tab.page.screenshot({ path: join(process.env.SHOTS, `${language}-${device}-${name}.png`), fullPage: true });
      }
      const text = await tab.page.evaluate(() => {
        const labels = [...document.querySelectorAll("[title], [aria-label], [placeholder]")].flatMap((one) => [one.title?.replace(/ \(.*/, ""), one.ariaLabel, one.placeholder]);
        return [document.title, document.body.innerText.replace("English", ""), ...labels].join("\n");
      });
      assert.deepEqual(english(text), []);
    };
    assert.equal(await tab.page.$eval("html", (root) => root.lang), language);
    await tab.click("#new");
    await tab.page.select("[name=system]", "byoyomi");
    await tab.page.select("[name=rule]", "soosyrv-8");
    await look("new");
    await tab.click("#chooser-start");
    await tab.shows("#opening");
    await tab.place("H8 H9 J9");
    await tab.click("#opening-choices button");
    await tab.sees("#reason", /\S/);
    await look("play");
    await tab.open("game.sgf", RENJU);
    await tab.marked("stone", 12);
    await tab.press("r");
    await tab.usable("#retry");
    await tab.click("#mistakes button", "#analyse");
    await tab.sees("#black-rate", /%/);
    await look("review");
    await tab.isAccessible();
    await tab.click("#analyse", "#panes [value=study]", "#more");
    await look("study");
    await tab.press("Escape");
    await tab.click("#panes [value=puzzles]", "#puzzle-start");
    await tab.sees("#exercise-message", /\S/);
    await look("puzzle");
    await tab.click("#games");
    await tab.shows("#game-list");
    await look("games");
  }, { prepare });
}

scenario("a language is chosen in the menu, and the game stays", "--game gomoku", async (tab) => {
  await tab.twoPeople();
  await tab.place("H8");
  await tab.marked("last", "H8");
  await tab.page.select("#language", "ja");
  await tab.sees("#status", "白番");
});
