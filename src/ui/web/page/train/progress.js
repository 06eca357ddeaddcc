// A person's results against the levels and in puzzles. All tabs share them.

const KEY = "inarow-progress";
const VERSION = 1;
const LEVELS = [1, 6];
/** So many wins in a row call for a higher level, and so many losses for a lower. */
const [WINS, LOSSES] = [2, 3];
/** A failed puzzle comes back after so many others, and once more after so many if it is then solved. */
const GAPS = [3, 12];

/**
 * @typedef {object} Results
 * @property {Record<string, number>} streaks by game and level: wins in a row, or losses if negative
 * @property {number} tried how many puzzles have been attempted
 * @property {Record<string, { due: number, gap: number } | null>} puzzles by id: when it comes back, or null if never
 */

export class Progress {
  /** @type {Results} It serves alone where storage is blocked, damaged or newer. */
  #results = { streaks: {}, tried: 0, puzzles: {} };
  #isNewer = false;

  get results() {
    try {
      const stored = JSON.parse(localStorage.getItem(KEY) ?? "{}");
      this.#isNewer = stored.version > VERSION;
      if (stored.version === VERSION && stored.streaks && stored.puzzles && stored.tried >= this.#results.tried) this.#results = stored;
    } catch {
      // store.js reports storage that cannot be used.
    }
    return this.#results;
  }

  /**
   * @param {string} game
   * @param {number} level
   * @param {"win" | "draw" | "loss"} outcome
   * @returns {number} the level to play next
   */
  countGame(game, level, outcome) {
    const [{ streaks }, name] = [this.results, `${game} ${level}`];
    const before = streaks[name] ?? 0;
    const streak = (streaks[name] = { win: Math.max(before, 0) + 1, draw: 0, loss: Math.min(before, 0) - 1 }[outcome]);
    this.#write();
    return Math.max(LEVELS[0], Math.min(level + Number(streak >= WINS) - Number(streak <= -LOSSES), LEVELS[1]));
  }

  /**
   * @param {string} id
   * @param {boolean} isSolved at the first try
   */
  countPuzzle(id, isSolved) {
    const { results } = this;
    const gap = isSolved ? GAPS[GAPS.indexOf(results.puzzles[id]?.gap ?? GAPS[1]) + 1] : GAPS[0];
    results.tried++;
    results.puzzles[id] = gap ? { due: results.tried + gap, gap } : null;
    this.#write();
  }

  #write() {
    try {
      if (!this.#isNewer) localStorage.setItem(KEY, JSON.stringify({ ...this.#results, version: VERSION }));
    } catch {
      // As above.
    }
  }
}
