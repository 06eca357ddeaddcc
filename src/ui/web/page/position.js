// Reads the engine's position. All that the page knows about a game comes through here.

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
 * @property {string} game its name in the protocol
 * @property {string} title its name for people
 * @property {number} width
 * @property {number} height
 * @property {string[]} stars
 * @property {Map<string, Color>} stones
 * @property {Move[]} moves
 * @property {string[]} lastTurn
 * @property {string[]} forbidden to Black
 * @property {boolean} mayPass
 * @property {Color | undefined} toMove none after the end
 * @property {number} stonesLeft in this turn
 * @property {Color | undefined} winner
 * @property {string[]} winningLine from end to end
 */

/** @type {Color[]} */
export const COLORS = ["black", "white"];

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
  const [game, title, size, stars, stones, moves, lastTurn, forbidden, legal, status] = await gtp.askAll([
    "game",
    "gogui-rules_game_id",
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
  return {
    game,
    title,
    width,
    height,
    stars: words(stars),
    stones: new Map(readMoves(stones).map((stone) => [stone.vertex, stone.color])),
    moves: readMoves(moves),
    lastTurn: words(lastTurn),
    forbidden: words(forbidden),
    mayPass: words(legal).includes("pass"),
    toMove: state === "in_progress" ? color : undefined,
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
 * @param {Position} position
 * @param {Color} color
 */
export function sideName(position, color) {
  return (hasCells(position) ? { black: "X", white: "O" } : { black: "Black", white: "White" })[color];
}

/**
 * Who is to play which stone, or how the game ended.
 * @param {Position} position
 */
export function statusText(position) {
  const { toMove, winner, moves, stonesLeft } = position;
  if (!toMove) return winner ? `${sideName(position, winner)} wins` : "Draw";
  const placed = moves.at(-1)?.color === toMove ? position.lastTurn.length : 0;
  const stone = placed + stonesLeft > 1 ? `, stone ${placed + 1} of ${placed + stonesLeft}` : "";
  return `${sideName(position, toMove)} to play${stone}`;
}
