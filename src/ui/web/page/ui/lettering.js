// The letters of the columns, as people read and type them. Inside the page every point is a GTP vertex.

export const COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const WITH_I = "ABCDEFGHIJKLMNOPQRSTUVWXY";
const FIVE_IN_A_ROW = /^(gomoku|renju|caro|mnk:\d+,\d+,5\b)/;

export let letters = COLUMNS;

/**
 * @param {string} columns "gtp", "with-i", or "" for the custom of the game
 * @param {string} game
 */
export function chooseLetters(columns, game) {
  letters = (columns ? columns === "with-i" : FIVE_IN_A_ROW.test(game)) ? WITH_I : COLUMNS;
}

export const hasColumnI = () => letters === WITH_I;

/**
 * Vertices, or the engine's words. What it quotes from a user's file stays.
 * @param {string} text
 */
export const lettered = (text) =>
  text.replace(/(?<!\w)'[^']*'|\b([J-Z])(?=\d\d?\b)/g, (quoted, letter) => (letter ? letters[COLUMNS.indexOf(letter)] : quoted));

/**
 * Makes a bare list of points say that it has the board's letters. One with an I speaks for itself.
 * @param {string} text
 */
export function declared(text) {
  const isList = /^[\s\d.,;)-]*$/.test(text.replace(/[a-hj-z]\d|pass/gi, ""));
  return isList && text.trim() ? `${text}\n# columns: ${hasColumnI() ? "with-i" : "gtp"}` : text;
}
