// The page's language. A message is named by its English, and the catalogs here are model-made.

/** @import { Values } from "./format.js" */
import { format, parse } from "./format.js";
import { translator } from "./engine.js";
import { lettered } from "../ui/lettering.js";

export const LANGUAGES = { en: "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文", ja: "日本語", ko: "한국어", ru: "Русский" };
const TEXT_ATTRIBUTES = ["title", "aria-label", "placeholder", "label", "data-empty"];

/** @param {string} tag */
function known(tag) {
  const { language, script } = new Intl.Locale(tag).maximize();
  return [`${language}-${script}`, language].find((name) => name in LANGUAGES);
}

/** theme.js leaves a person's own choice on the root. */
const chosen = Object.keys(LANGUAGES).find((name) => name === document.documentElement.dataset.language);
export const LANGUAGE = chosen ?? navigator.languages.map(known).find(Boolean) ?? "en";

/** @type {Record<string, string | undefined>} */
const catalog = LANGUAGE === "en" ? {} : await fetch(`language/${LANGUAGE}.json`).then((reply) => reply.json()).catch(() => ({}));

/**
 * @param {string} message
 * @param {Values} [values]
 */
export const t = (message, values = {}) => format(parse(catalog[message] ?? message), values, LANGUAGE);

const translate = LANGUAGE === "en" ? String : translator(t);

/**
 * What the engine has said, in the page's language and lettering.
 * @param {string} text
 */
export const told = (text) => translate(lettered(text));

/** @param {ParentNode & Node} root */
function translateTree(root) {
  const own = (/** @type {string} */ text) => text.replace(/\S(.*\S)?/, (message) => catalog[message] ?? message);
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = own(texts.currentNode.nodeValue ?? "");
  for (const element of root.querySelectorAll("*")) {
    for (const attribute of element.attributes) if (TEXT_ATTRIBUTES.includes(attribute.name)) attribute.value = own(attribute.value);
    if (element instanceof HTMLTemplateElement) translateTree(element.content);
  }
}

document.documentElement.lang = LANGUAGE;
translateTree(document.body);
