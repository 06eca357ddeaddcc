// Keeps the settings, and which game is open. Each tab has its own copy, for a reload, and the
// copy that changed last is also there for a new tab.

/** @import { ClockState } from "../play/clock.js" */
import { t } from "../language/language.js";

/** theme.js reads both keys too. */
const KEY = "inarow-board";
const VERSION = 1;
/** Where inarow 0.1.0 kept its one game, with the settings. */
const OLD_KEY = "inarow";

/**
 * @typedef {object} Settings
 * @property {string} black "person", a strategy, or "search:LEVEL"; the first player, under an opening rule
 * @property {string} white
 * @property {string} moveTime the engine option
 * @property {boolean} paused the engine plays for nobody
 * @property {boolean} analysis
 * @property {boolean} sound
 * @property {boolean} autoRestart
 * @property {boolean} numbers on the stones
 * @property {string} theme "light", "dark", or "" for the system's
 * @property {string} language a key of `LANGUAGES`, or "" for the browser's
 * @property {string} columns "gtp", "with-i", or "" for the game's custom
 * @property {string} clock of new games, as `readControl` takes it, or ""
 * @property {string} pane "play", "study", "review", "explore" or "puzzles"
 */

/**
 * @typedef {object} Saved
 * @property {string} flags the options that the server was started with
 * @property {Settings} settings
 * @property {boolean} isUnderWay the game has moves and no result
 * @property {string} id the game's, on the shelf
 * @property {number[]} path to the node shown
 * @property {boolean} isLive play goes on at that node
 * @property {ClockState} [clock]
 */

/**
 * @typedef {object} OldGame
 * @property {string} flags
 * @property {Settings} settings
 * @property {boolean} isUnderWay
 * @property {string} sgf
 * @property {number} shown how many moves
 * @property {(string | null)[]} reasons by the index of the move
 */

/** @type {Readonly<Settings>} */
export const DEFAULTS = {
  black: "person",
  white: "person",
  moveTime: "none",
  paused: false,
  analysis: false,
  sound: true,
  autoRestart: false,
  numbers: false,
  theme: "",
  language: "",
  columns: "",
  clock: "",
  pane: "play",
};

/** @param {any} value */
const hasSettings = (value) => Object.entries(DEFAULTS).every(([name, usual]) => typeof (value.settings[name] ?? usual) === typeof usual);

/** The tab's own storage comes first. Even naming one throws if the browser blocks it. */
const area = (/** @type {boolean} */ isOwn) => (isOwn ? sessionStorage : localStorage);

export class Store {
  #isNewer = false;
  #hasWarned = false;
  #written = "";
  #warn;

  /** @param {(message: string) => void} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /** @returns {(Saved & { isOwn: boolean })[]} `isOwn` if this tab saved it */
  read() {
    return this.#readBoth(KEY, (value) => typeof value.id === "string" && Array.isArray(value.path));
  }

  /** @returns {(OldGame & { isOwn: boolean })[]} */
  readOld() {
    return this.#readBoth(OLD_KEY, (value) => typeof value.sgf === "string" && Number.isInteger(value.shown) && Array.isArray(value.reasons));
  }

  /** @param {boolean} isOwn */
  forgetOld(isOwn) {
    area(isOwn).removeItem(OLD_KEY);
  }

  /** @param {Saved} saved */
  write(saved) {
    const text = JSON.stringify({ version: VERSION, ...saved });
    if (this.#isNewer || text === this.#written) return;
    this.#written = text;
    try {
      for (const isOwn of [true, false]) area(isOwn).setItem(KEY, text);
    } catch {
      if (!this.#hasWarned) this.#warn(t("This browser refuses to store the settings, so a reload will start a new game."));
      this.#hasWarned = true;
    }
  }

  /**
   * @param {string} key
   * @param {(value: any) => boolean} isSound
   */
  #readBoth(key, isSound) {
    return [true, false].flatMap((isOwn) => {
      try {
        const value = JSON.parse(area(isOwn).getItem(key) ?? "null");
        if (value === null) return [];
        if (value.version > VERSION) {
          this.#isNewer = true;
          this.#warn(t("A newer inarow saved the settings in this browser. They are left alone, so a reload will start a new game."));
          return [];
        }
        if (isSound(value) && hasSettings(value)) return [{ ...value, isOwn }];
      } catch {
        // Storage that is switched off is as unreadable as storage that is damaged.
      }
      this.#warn(t("What was saved in this browser cannot be read."));
      return [];
    });
  }
}
