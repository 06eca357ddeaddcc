// Every message of the page, by its English.

import { readFileSync, readdirSync } from "node:fs";
import { PHRASES } from "../../../src/ui/web/page/language/phrases.js";

/** By the tag of a browser that gets it. */
export const LANGUAGES = { "zh-CN": "zh-Hans", "zh-TW": "zh-Hant", ja: "ja", ko: "ko", "ru-RU": "ru" };
const PAGE = new URL("../../../src/ui/web/page/", import.meta.url);
export const readPage = (name) => readFileSync(new URL(name, PAGE), "utf8");

export function messages() {
  const scripts = readdirSync(PAGE, { recursive: true }).filter((name) => name.endsWith(".js")).sort().map(readPage);
  const calls = scripts.flatMap((script) => [...script.matchAll(/\bt\(("[^"]*")/g)].map(([, text]) => JSON.parse(text)));
  const markup = readPage("index.html").replace(/<(head|code|noscript|h1)>.*?<\/\1>/gs, "");
  const texts = [...markup.matchAll(/>([^<]+)|\s(?:title|aria-label|placeholder|label|data-empty)="([^"]*)"/g)].map(([, text, value]) => (text ?? value).trim());
  return [...new Set([...texts.filter((text) => /[a-z]/.test(text)), ...calls, ...PHRASES])];
}

/** Runs of small Latin letters that are no name of a program or a format. */
export const english = (text) => text.replace(/inarow|PlayOK|help|Enter|Swap2|'[^']*'|\w*\.\w+|B\[hh\]/g, "").match(/[a-z]{3,}/g) ?? [];
