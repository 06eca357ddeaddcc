// Translates the engine's sentences. The protocol is English, and so is what games and reviews have stored.

/** @import { Values } from "./format.js" */
import { parse, reader } from "./format.js";
import { PHRASES } from "./phrases.js";

const POINT = "(?:[A-Z]\\d\\d?|pass)";
const POINTS = `${POINT}(?:,? ${POINT})*`;
const ANY = ".+?";
/** @type {Record<string, string | undefined>} By the name of an argument. Others are numbers. */
const SHAPES = {
  ...{ point: POINT, other: POINT, points: POINTS, side: "Black|White|X|O", stones: `A pass|${POINTS}(?: and ${POINT})?` },
  ...{ what: ANY, rest: ANY, cause: ANY, text: ANY },
};
/** These arguments must be phrases themselves. A `cause` that is none stays in English. */
const NESTED = ["what", "rest", "side", "stones"];
const AS_IT_IS = new RegExp(`^(${POINTS}|X|O)$`);

/**
 * @param {(message: string, values: Values) => string} t
 * @returns {(text: string) => string}
 */
export function translator(t) {
  const readers = PHRASES.map((phrase) => ({ phrase, read: reader(parse(phrase), (name) => SHAPES[name] ?? "\\d+") }));
  /** @type {(text: string) => string | undefined} */
  const translate = (text) => {
    for (const { phrase, read } of readers) {
      const values = read(text);
      const found = Object.entries(values ?? {}).map(([name, value]) => [name, inner(name, `${value}`)]);
      if (values && found.every(([, value]) => value !== undefined)) return t(phrase, Object.fromEntries(found));
    }
    return AS_IT_IS.test(text) ? text : undefined;
  };
  /** @type {(name: string, value: string) => string | undefined} */
  const inner = (name, value) => {
    if (NESTED.includes(name) || value === "pass") return translate(value);
    return name === "cause" ? (translate(value) ?? value) : value;
  };
  return (text) => text.split(/(?<=\.) (?=[A-Z])/).map((sentence) => translate(sentence) ?? sentence).join(" ").replaceAll("。 ", "。");
}
