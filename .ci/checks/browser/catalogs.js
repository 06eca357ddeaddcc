// The catalogs, and whether they have all that the engine says. These need no browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { IntlMessageFormat } from "intl-messageformat";
import { translator } from "../../../src/ui/web/page/language/engine.js";
import { format, parse } from "../../../src/ui/web/page/language/format.js";
import { LANGUAGES, english, messages, readPage } from "./messages.js";

const catalogOf = (language) => JSON.parse(readPage(`language/${language}.json`));
const argumentsOf = (message) => [...new Set(message.match(/(?<=\{)[a-z]+(?=[,}])/g))].filter((name) => !message.includes(`yes {${name}}`) && !message.includes(`other {${name}}`));

for (const language of Object.values(LANGUAGES)) {
  test(`the ${language} catalog is whole, and reads as a standard formatter reads it`, () => {
    const catalog = catalogOf(language);
    assert.deepEqual(Object.keys(catalog).sort(), messages().sort());
    for (const [source, message] of Object.entries(catalog)) {
      const names = (text) => argumentsOf(text).filter((name) => name !== "many").sort();
      assert.deepEqual(names(message), names(source), source);
      for (const count of [1, 2, 5, 21]) {
        const values = { ...Object.fromEntries(names(source).map((name) => [name, count])), many: count > 1 ? "yes" : "no" };
        for (const [text, tag] of [[source, "en"], [message, language]]) {
          assert.equal(format(parse(text), values, tag), `${new IntlMessageFormat(text, tag).format(values)}`);
        }
      }
    }
  });
}

test("the engine's reasons, choices and refusals are all translated", () => {
  const catalog = catalogOf("ru");
  const translate = translator((message, values) => format(parse(catalog[message]), values, "ru"));
  const replies = (commands) => `${execFileSync(process.env.INAROW, ["--seed", "1", "--nodes", "300"], { input: `${commands.join("\n")}\n` })}`.trim().split("\n\n");
  const times = (count, ...commands) => Array(count).fill(commands).flat();
  const said = [];
  for (const game of ["connect6", "renju", "tictactoe"]) {
    for (const player of ["strategy search", "level 2", "strategy lines", "strategy rules", "strategy random"]) {
      const all = replies([`game ${game}`, `set ${player}`, ...times(25, "genturn b", "1 explain plain", "genturn w", "1 explain plain")]);
      said.push(...all.filter((reply) => reply.startsWith("=1 ")));
    }
  }
  for (const rule of ["swap2", "long-pro", "yamaguchi", "soosyrv-8", "taraguchi-10"]) {
    const steps = times(8, "tree_adopt", "2 tree_view", "1 opening_play place A1", "1 opening_play pick A1", "1 opening_genmove", "1 explain plain");
    for (const reply of replies(["game renju", `set opening-rule ${rule}`, ...steps])) {
      if (reply.startsWith("=2 ")) said.push(...JSON.parse(reply.slice(3)).opening.choices.map(({ text }) => text));
      else if (/^.1 \S/.test(reply)) said.push(reply);
    }
  }
  const records = ["(;B[hh];W[hh])", "(;B[h])", "(;B[hh]", "(;SZ[x];B[aa])", "(;B[zz])", "h8 j9 k", "h8 j9", "nothing", "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9"];
  const opened = replies(["game renju", ...records.flatMap((text) => ["tree_upload", `tree_upload ${btoa(text)}`, "1 tree_open"])]);
  said.push(...opened.filter((reply) => /^.1 \S/.test(reply)).flatMap((reply) => reply.split("\n")));
  const texts = [...new Set(said.map((reply) => reply.replace(/^[=?]1 /, "")))];
  assert(texts.length > 300);
  const names = /columns|gtp|with|renju/g;
  assert.deepEqual(texts.filter((text) => english(translate(text).replace(names, "")).length > 0).map(translate), []);
});
