// Reads the engine's opinions: streamed candidates, and threats.

/** @import { Gtp } from "./gtp.js" */
/** @import { Color } from "./position.js" */
import { COLORS, words } from "./position.js";

/**
 * @typedef {object} Candidate
 * @property {string} vertex
 * @property {number} visits
 * @property {number} winRate 0 to 1, for the colour to play
 * @property {string | undefined} proof "draw", or a winner and its turns as in "black:3"
 * @property {string[]} line the expected stones
 */

/**
 * @typedef {object} Threats
 * @property {Color} color whose they are
 * @property {number} count the stones that it takes to stop them
 * @property {string[]} points
 */

/** The arguments of `kata-analyze` and `kata-genmove_analyze` after the colour. */
export const STREAM = "interval 25 maxmoves 5";

/**
 * @param {string} line one line of a stream
 * @returns {Candidate[]} best first
 */
export function readCandidates(line) {
  const entries = line.split("info ").slice(1);
  return entries.map((entry) => {
    const [head, expected] = entry.split(" pv").map(words);
    /** @param {string} key */
    const field = (key) => (head.includes(key) ? head[head.indexOf(key) + 1] : undefined);
    return {
      vertex: field("move") ?? "pass",
      visits: Number(field("visits")),
      winRate: Number(field("winrate")),
      proof: field("proof"),
      line: expected.filter((vertex) => vertex !== "pass"),
    };
  });
}

/**
 * @param {Gtp} gtp
 * @returns {Promise<Threats[]>} for the colours that have any
 */
export async function readThreats(gtp) {
  const replies = await gtp.askAll(COLORS.map((color) => `threats ${color}`));
  const all = replies.map(words).map(([count, ...points], i) => ({ color: COLORS[i], count: Number(count), points }));
  return all.filter((threats) => threats.count > 0);
}
