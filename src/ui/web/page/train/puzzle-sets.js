// Reads puzzles: a table from `inarow puzzles`, or any file of records.

/** @import { Copy } from "../engine/game.js" */
/** @import { Listed } from "../storage/library.js" */
/** @import { Table } from "../table.js" */
import { utf8 } from "../engine/base64.js";
import { Refusal } from "../engine/gtp.js";

const HEADER = "game\tgrade\tturns\tmoves";

/**
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {Copy["source"]} source a record file
 * @property {number} [number] of its game in that file
 * @property {string} [game]
 * @property {number} [grade]
 */

/**
 * FNV-1a.
 * @param {Uint8Array} bytes
 */
const hash = (bytes) => (bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(36);

/**
 * @param {Table} table
 * @param {Copy["source"]} source
 * @returns {Promise<Puzzle[]>}
 */
export async function readPuzzles({ game, gtp }, source) {
  const [header, ...rows] = new TextDecoder().decode(source).trim().split(/\s*[\r\n]/);
  if (header === HEADER && rows.length > 0) {
    return rows.map((row) => {
      const [game, grade, , moves] = row.split("\t");
      return { id: hash(utf8(game + moves)), source: utf8(`${moves}\n# columns: gtp`), game, grade: Number(grade) };
    });
  }
  await game.upload(source);
  /** @type {Listed[]} */
  const games = JSON.parse(await gtp.ask("tree_games"));
  if (games.every(({ error }) => error)) throw new Refusal(games[0].error);
  const file = hash(source);
  return games.map((_, index) => ({ id: `${file}-${index + 1}`, source, number: index + 1 }));
}
