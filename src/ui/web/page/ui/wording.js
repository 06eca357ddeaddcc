// Words and numbers, as people read them.

/** @import { Color, Position } from "../engine/position.js" */
import { COLORS, hasCells } from "../engine/position.js";

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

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

/**
 * @param {Position} position
 * @param {string} proof as `kata-analyze` gives it
 */
export function proofText(position, proof) {
  const [name, turns] = proof.split(":");
  const winner = COLORS.find((color) => color === name);
  return winner ? `${sideName(position, winner)} wins in ${counted(Number(turns), "turn")}` : "Proved a draw";
}

/** @param {string | null} result as SGF writes it */
export function resultText(result) {
  if (!result) return "";
  if (result === "0") return "Draw";
  const how = { R: " by resignation", T: " on time", F: " by forfeit" }[result[2]] ?? "";
  return `${result[0] === "B" ? "Black" : "White"} won${how}`;
}

/** @type {(game: { black: string, white: string }) => string} */
export const players = ({ black, white }) => (black || white ? `${black || "Black"} – ${white || "White"}` : "");

/** @param {(string | false | null | undefined)[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
