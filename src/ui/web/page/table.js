// Runs the game: whose turn it is, and what the one engine works on.
//
// People's requests wait in a queue and run one at a time. While it is empty the engine plays or
// analyses, and a new request interrupts that.

/** @import { Candidate, Threats } from "./analysis.js" */
/** @import { Color } from "./position.js" */
/** @import { Settings } from "./store.js" */
import { STREAM, readCandidates, readThreats } from "./analysis.js";
import { Game } from "./game.js";
import { Disconnection, Gtp, Refusal } from "./gtp.js";
import { COLORS, words } from "./position.js";
import { DEFAULTS, Store } from "./store.js";

const FULL_STRENGTH = "search:6";
/** The engine's stones come no faster than this, so that the eye can follow them. */
const PACE_MS = 250;

/**
 * @typedef {object} Listener
 * @property {() => void} changed anything that is shown may have changed
 * @property {() => void} moved a move was played, as opposed to stepped through or loaded
 * @property {(message: string) => void} warn
 * @property {(direction: "sent" | "received", line: string) => void} traffic
 */

export class Table {
  /** @type {Settings} */
  settings = { ...DEFAULTS };
  /** Why there is no engine, or "" if there is one. */
  outage = "Connecting…";
  isThinking = false;
  /** @type {string | undefined} A clicked point, shown before the engine has confirmed it. */
  pending;
  /** @type {{ points: string[], reason: string } | undefined} */
  hint;
  /** @type {Candidate[]} */
  candidates = [];
  /** @type {Threats[]} */
  threats = [];
  game;

  #gtp;
  #listener;
  #store;
  #flags = "";
  /** @type {(() => Promise<void>)[]} The first is running, unless the engine is still stopping. */
  #queue = [];
  #isWorking = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#store = new Store(listener.warn);
    this.#gtp = new Gtp({
      opened: () => this.#enqueue(() => this.#resume()),
      closed: (reason) => {
        this.outage = reason || "The connection is lost. The game goes on when 'inarow web' is back.";
        listener.changed();
      },
      traffic: listener.traffic,
    });
    this.game = new Game(this.#gtp);
  }

  /** @param {string} url */
  connect(url) {
    this.#gtp.connect(url);
    // The browser may keep a page that has been left, with its socket and so its search.
    addEventListener("pagehide", () => this.#gtp.hangUp());
    document.addEventListener("visibilitychange", () => {
      if (!this.isThinking && this.#queue.length === 0) this.#request(async () => {});
    });
  }

  /** @param {Color} color */
  isEngine(color) {
    return this.settings[color] !== "person";
  }

  get isEngineTurn() {
    const color = this.game.position?.toMove;
    return color !== undefined && this.isEngine(color) && !this.settings.paused && this.game.isAtEnd;
  }

  /** Whether a person may place a stone. While the engine is held, that goes for both sides. */
  get isOpen() {
    return !this.outage && this.game.position?.toMove !== undefined && !this.isEngineTurn;
  }

  /** How many moves an undo would keep, or -1. Against the engine it goes back to a person's stone. */
  get undoTarget() {
    const { moves, shown } = this.game;
    if (this.settings.paused || COLORS.every((color) => this.isEngine(color))) return shown - 1;
    return moves.slice(0, shown).findLastIndex((move) => !this.isEngine(move.color));
  }

  /** @param {string} vertex or "pass" */
  place(vertex) {
    const isPossible = () => this.isOpen && !this.game.position?.stones.has(vertex);
    if (!isPossible()) return;
    if (this.#queue.length === 0 && !this.game.position?.forbidden.includes(vertex)) this.pending = vertex;
    this.#request(async () => {
      if (!isPossible()) return;
      await this.game.play(vertex);
      this.#listener.moved();
    });
  }

  undo() {
    if (this.undoTarget < 0) return;
    this.#request(async () => {
      if (this.undoTarget < 0) return;
      await this.game.show(this.undoTarget);
      await this.game.adopt();
      if (this.isEngineTurn) this.settings.paused = true;
    });
  }

  /** @param {(shown: number) => number} target the count of moves to show, given the present one */
  step(target) {
    this.#request(() => this.game.show(target(this.game.shown)));
  }

  /** Drops the moves after the one shown, and lets the engine play again. */
  playOn() {
    this.#request(async () => {
      await this.game.adopt();
      this.settings.paused = false;
    });
  }

  suggest() {
    if (!this.isOpen || this.isThinking) return;
    this.#request(async () => {
      if (!this.isOpen) return;
      await this.#choosePlayer(FULL_STRENGTH);
      const turn = await this.#think(`reg_genturn ${this.game.position?.toMove}`, 1);
      if (this.#queue.length === 1) this.hint = { points: words(turn), reason: await this.#gtp.ask("explain") };
    });
  }

  /**
   * @param {string[]} commands those that choose the game; by default it stays the same
   * @param {(refusal?: string) => void} [done] takes the outcome, in place of a warning
   */
  restart(commands = ["clear_board"], done) {
    this.#request(async () => {
      await this.#gtp.askAll(commands);
      await this.game.adopt();
      this.settings.paused = false;
      done?.();
    }, done);
  }

  /** @param {File} file */
  open(file) {
    const load = async () => {
      await this.game.load(file);
      // A record is opened to be looked at, so the engine must not play on at once.
      this.settings.paused = true;
      if (this.game.info.warning) this.#listener.warn(this.game.info.warning);
    };
    this.#request(load, (refusal) => this.#listener.warn(`Cannot open ${file.name}: ${refusal.replace("cannot load file: ", "")}`));
  }

  /**
   * Sends a command that a person typed, and follows whatever it does to the board.
   * @param {string} command
   * @param {(reply: string) => void} answered
   */
  command(command, answered) {
    const run = async () => {
      const before = await this.#gtp.ask("printsgf");
      answered(`= ${await this.#think(command, 1)}`);
      if ((await this.#gtp.ask("printsgf")) !== before) await this.game.adopt();
    };
    this.#request(run, (refusal) => answered(`? ${refusal}`));
  }

  /** @param {Partial<Settings>} change */
  configure(change) {
    Object.assign(this.settings, change);
    const concernsEngine = ["black", "white", "moveTime", "paused", "analysis"].some((name) => name in change);
    if (concernsEngine) this.#request(async () => {});
    this.#publish();
  }

  /**
   * @param {() => Promise<void>} task
   * @param {(refusal: string) => void} [refused]
   */
  #request(task, refused) {
    if (!this.outage) this.#enqueue(task, refused);
  }

  /**
   * @param {() => Promise<void>} task
   * @param {(refusal: string) => void} [refused]
   */
  #enqueue(task, refused) {
    this.#queue.push(() => this.#attempt(task, refused));
    this.#gtp.interrupt();
    this.#listener.changed();
    if (!this.#isWorking) this.#work();
  }

  async #work() {
    this.#isWorking = true;
    for (let job; (job = this.#queue[0] ?? this.#idleJob()); ) {
      const before = this.game.position;
      try {
        await job();
      } catch (error) {
        if (!(error instanceof Disconnection)) {
          this.settings = { ...this.settings, paused: true, analysis: false };
          reportError(error);
        }
      }
      if (job === this.#queue[0]) {
        this.#queue.shift();
        this.pending = undefined;
      }
      if (this.game.position !== before) [this.hint, this.candidates, this.threats] = [undefined, [], []];
      this.#publish();
    }
    this.#isWorking = false;
  }

  /**
   * A task that is refused half way leaves the engine where it was.
   * @param {() => Promise<void>} task
   * @param {(refusal: string) => void} [refused]
   */
  async #attempt(task, refused = this.#listener.warn) {
    try {
      await task();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused(error.message);
      await this.game.show(this.game.shown);
    }
  }

  /** What the engine does while nobody asks for anything. */
  #idleJob() {
    const color = this.game.position?.toMove;
    if (!color || this.outage || !this.#gtp.isOpen) return undefined;
    /** @type {(task: () => Promise<void>, stop: Partial<Settings>) => () => Promise<void>} */
    const untilRefused = (task, stop) => () =>
      this.#attempt(task, (refusal) => {
        Object.assign(this.settings, stop);
        this.#listener.warn(refusal);
      });
    if (this.isEngineTurn) return untilRefused(() => this.#playStone(color), { paused: true });
    if (this.settings.analysis && !document.hidden) return untilRefused(() => this.#analyse(color), { analysis: false });
    return undefined;
  }

  /** @param {Color} color */
  async #playStone(color) {
    const pace = new Promise((resolve) => setTimeout(resolve, PACE_MS));
    await this.#choosePlayer(this.settings[color]);
    if (this.settings.analysis) this.threats = await readThreats(this.#gtp);
    // A weakened search has no opinion worth showing.
    if (this.settings.analysis && this.settings[color] === FULL_STRENGTH) {
      await this.#think(`kata-genmove_analyze ${color} ${STREAM}`, 0, (line) => this.#takeCandidates(line));
    } else {
      await this.#think(`genmove ${color}`, 0);
    }
    if (this.#queue.length === 0) await pace;
    // An interrupted search chose in haste, so its stone is taken back unseen.
    if (this.#queue.length > 0) return this.game.show(this.game.shown);
    const [reason] = await Promise.all([this.#gtp.ask("explain"), this.game.adopt()]);
    this.game.reasons[this.game.shown - 1] = reason;
    this.#listener.moved();
  }

  /** @param {Color} color */
  async #analyse(color) {
    this.threats = await readThreats(this.#gtp);
    if (this.#queue.length > 0) return;
    this.#listener.changed();
    await this.#gtp.ask(`kata-analyze ${color} ${STREAM}`, (line) => this.#takeCandidates(line));
  }

  /** @param {string} line */
  #takeCandidates(line) {
    if (!line.startsWith("info ") || this.#queue.length > 0) return;
    this.candidates = readCandidates(line);
    this.#listener.changed();
  }

  /** @param {string} player */
  #choosePlayer(player) {
    const [strategy, level] = player.split(":");
    const options = [`strategy ${strategy}`, `move-time ${this.settings.moveTime}`, ...(level ? [`level ${level}`] : [])];
    return this.#gtp.askAll(options.map((option) => `set ${option}`));
  }

  /**
   * Orders a search, which ends at once if a request is already waiting.
   * @param {string} command
   * @param {0 | 1} own how many of the queue's entries are the caller
   * @param {(line: string) => void} [onLine]
   */
  async #think(command, own, onLine) {
    const reply = this.#gtp.ask(command, onLine);
    if (this.#queue.length > own) this.#gtp.interrupt();
    this.isThinking = true;
    this.#listener.changed();
    return reply.finally(() => (this.isThinking = false));
  }

  /** Brings a new engine to the page's game, or at first the page to the stored game. */
  async #resume() {
    if (this.game.position) await this.game.show(this.game.shown);
    else await this.#begin();
    this.outage = "";
  }

  async #begin() {
    const options = await this.#gtp.askAll(["strategy", "level", "move-time", "game", "size"].map((name) => `get ${name}`));
    const [strategy, level, moveTime] = options;
    this.#flags = options.join(" ");
    const saved = this.#store.read();
    const fromFlags = { black: "person", white: strategy === "search" ? `search:${level}` : strategy, moveTime, paused: false };
    // New flags ask for a new game, but never at the cost of one under way in this tab.
    const isKept = saved && (saved.flags === this.#flags || (saved.isOwn && saved.isUnderWay));
    this.settings = { ...DEFAULTS, ...saved?.settings, ...(isKept ? {} : fromFlags) };
    if (!isKept) return this.game.adopt();
    try {
      await this.game.load(new Blob([saved.sgf]));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#listener.warn(`The game saved in this browser cannot be read: ${error.message}`);
      return this.game.adopt();
    }
    this.game.reasons = saved.reasons;
    await this.game.show(saved.shown);
  }

  #publish() {
    const { sgf, shown, reasons, moves, position } = this.game;
    if (position) {
      const isUnderWay = moves.length > 0 && position.toMove !== undefined;
      this.#store.write({ flags: this.#flags, settings: this.settings, sgf, shown, reasons, isUnderWay });
    }
    this.#listener.changed();
  }
}
