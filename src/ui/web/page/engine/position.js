// Reads the engine's position. All that the page knows about the rules comes through here.

/** @import { Gtp } from "./gtp.js" */

/** @typedef {"black" | "white"} Color */

/**
 * @typedef {object} Move
 * @property {Color} color
 * @property {string} vertex or "pass"
 * @property {number} turn counted from 1
 */

/**
 * @typedef {object} Position
 * @property {string} key equal for positions that are the same to play
 * @property {string} game its name in the protocol
 * @property {number} width
 * @property {number} height
 * @property {string[]} stars
 * @property {Map<string, Color>} stones
 * @property {Move[]} moves
 * @property {string[]} lastTurn
 * @property {string[]} forbidden to Black
 * @property {boolean} mayPass
 * @property {Color | undefined} toMove none after the end
 * @property {number} placed the stones of this turn so far
 * @property {number} stonesLeft in this turn
 * @property {Color | undefined} winner
 * @property {string[]} winningLine from end to end
 */

/** @type {Color[]} */
export const COLORS = ["black", "white"];

/** @type {(color: Color) => Color} */
export const opponent = (color) => (color === "black" ? "white" : "black");

/** @param {string} text */
export const words = (text) => text.split(/\s+/).filter(Boolean);

/**
 * Reads lines that each hold a colour and vertices.
 * @param {string} reply
 * @returns {Move[]}
 */
function readMoves(reply) {
  return reply.split("\n").flatMap((line, index) => {
    const [color, ...vertices] = words(line);
    return vertices.map((vertex) => ({ color: /** @type {Color} */ (color), vertex, turn: index + 1 }));
  });
}

/**
 * @param {Gtp} gtp
 * @returns {Promise<Position>}
 */
export async function readPosition(gtp) {
  const [game, size, stars, stones, moves, lastTurn, forbidden, legal, status] = await gtp.askAll([
    "game",
    "get size",
    "star_points",
    "list_stones",
    "list_moves",
    "last_turn",
    "forbidden_points",
    "gogui-rules_legal_moves",
    "final_status",
  ]);
  const [width, height = width] = size.split("x").map(Number);
  const [state, colorName, ...rest] = words(status);
  const color = /** @type {Color} */ (colorName);
  const played = readMoves(moves);
  return {
    key: [game, size, stones, status, moves.endsWith("pass")].join(" "),
    game,
    width,
    height,
    stars: words(stars),
    stones: new Map(readMoves(stones).map((stone) => [stone.vertex, stone.color])),
    moves: played,
    lastTurn: words(lastTurn),
    forbidden: words(forbidden),
    mayPass: words(legal).includes("pass"),
    toMove: state === "in_progress" ? color : undefined,
    placed: state === "in_progress" && played.at(-1)?.color === color ? words(lastTurn).length : 0,
    stonesLeft: state === "in_progress" ? Number(rest[0]) : 0,
    winner: state === "win" ? color : undefined,
    winningLine: state === "win" ? rest : [],
  };
}

/**
 * Whether the game is drawn as X and O in cells, and not as stones on wood.
 * @param {Position} position
 */
export const hasCells = (position) => position.game === "tictactoe";

/**
 * The number of each stone's turn, from 1. Nodes with no move count for nothing.
 * @param {{ color?: Color }[]} stones
 */
export function turnNumbers(stones) {
  let [number, mover] = [0, ""];
  return stones.map(({ color }) => {
    if (color && color !== mover) [number, mover] = [number + 1, color];
    return number;
  });
}
