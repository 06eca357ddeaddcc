// Keeps the game in the browser. Each tab has its own copy, for a reload, and the copy that
// changed last is also there for a new tab.

const KEY = "inarow";
const VERSION = 1;

/**
 * @typedef {object} Settings
 * @property {string} black "person", a strategy, or "search:LEVEL"
 * @property {string} white
 * @property {string} moveTime the engine option
 * @property {boolean} paused the engine plays for nobody
 * @property {boolean} analysis
 * @property {boolean} sound
 * @property {boolean} autoRestart
 * @property {string} theme "light", "dark", or "" for the system's
 */

/**
 * @typedef {object} Saved
 * @property {string} flags the options that the server was started with
 * @property {Settings} settings
 * @property {string} sgf
 * @property {number} shown
 * @property {string[]} reasons
 * @property {boolean} isUnderWay it has moves and no result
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
  theme: "",
};

/**
 * @param {any} value
 * @returns {value is Saved}
 */
function isSaved(value) {
  return (
    typeof value.sgf === "string" &&
    Number.isInteger(value.shown) &&
    Array.isArray(value.reasons) &&
    Object.entries(DEFAULTS).every(([name, usual]) => typeof value.settings?.[name] === typeof usual)
  );
}

export class Store {
  #isWritable = true;
  #written = "";
  #warn;

  /** @param {(message: string) => void} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /** @returns {(Saved & { isOwn: boolean }) | undefined} `isOwn` if this tab saved it */
  read() {
    try {
      const own = sessionStorage.getItem(KEY);
      const value = JSON.parse(own ?? localStorage.getItem(KEY) ?? "null");
      if (value === null) return undefined;
      if (value.version > VERSION) {
        this.#giveUp("A newer inarow saved the game in this browser. It is left alone, so this game will not survive a reload.");
        return undefined;
      }
      if (isSaved(value)) return { ...value, isOwn: own !== null };
    } catch {
      // Storage that is switched off is as unreadable as storage that is damaged.
    }
    this.#warn("The game saved in this browser cannot be read.");
    return undefined;
  }

  /** @param {Saved} saved */
  write(saved) {
    const text = JSON.stringify({ version: VERSION, ...saved });
    if (!this.#isWritable || text === this.#written) return;
    this.#written = text;
    try {
      sessionStorage.setItem(KEY, text);
      localStorage.setItem(KEY, text);
    } catch {
      this.#giveUp("This browser refuses to store the game, so it will not survive a reload.");
    }
  }

  /** @param {string} message */
  #giveUp(message) {
    this.#isWritable = false;
    this.#warn(message);
  }
}
