// Words and numbers, as people read them.

/** @import { Color, Position } from "../engine/position.js" */
import { COLORS, hasCells } from "../engine/position.js";
import { t, told } from "../language/language.js";

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * As the engine would name it.
 * @type {(position: Position, color: Color) => string}
 */
export const englishSide = (position, color) => (hasCells(position) ? { black: "X", white: "O" } : { black: "Black", white: "White" })[color];

/** @type {(position: Position, color: Color) => string} */
export const sideName = (position, color) => told(englishSide(position, color));

/** @param {string[]} moves vertices, or "pass" */
export const movesText = (moves) => moves.map(told).join(" ");

/**
 * Who is to play which stone, or how the game ended.
 * @param {Position} position
 */
export function statusText(position) {
  const { toMove, winner, placed, stonesLeft } = position;
  if (!toMove) return winner ? t("{side} wins", { side: sideName(position, winner) }) : t("Draw");
  const values = { side: sideName(position, toMove), stone: placed + 1, stones: placed + stonesLeft };
  return values.stones > 1 ? t("{side} to play, stone {stone} of {stones}", values) : t("{side} to play", values);
}

/**
 * @param {Position} position
 * @param {string} proof as `kata-analyze` gives it
 */
export function proofText(position, proof) {
  const [name, n] = proof.split(":");
  const winner = COLORS.find((color) => color === name);
  if (!winner) return t("Proved a draw");
  const side = sideName(position, winner);
  return n ? t("{side} wins in {n, plural, one {# turn} other {# turns}}", { side, n }) : t("{side} wins", { side });
}

/** @param {string | null} result as SGF writes it */
export function englishResult(result) {
  if (!result) return "";
  if (result === "0") return "Draw";
  const how = { R: " by resignation", T: " on time", F: " by forfeit" }[result[2]] ?? "";
  return `${result[0] === "B" ? "Black" : "White"} won${how}`;
}

/** @param {string | null} result as SGF writes it */
export const resultText = (result) => told(englishResult(result));

/** @param {string} mark a review's */
export const markText = (mark) => ({ inaccuracy: t("inaccuracy"), mistake: t("mistake"), blunder: t("blunder") })[mark] ?? t("missed win");

/** @type {(game: { black: string, white: string }) => string} */
export const players = ({ black, white }) => (black || white ? `${black || t("Black")} – ${white || t("White")}` : "");

/** @param {(string | false | null | undefined)[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
