// The game's two clocks. They belong to the seats, so they follow a swap of colours.

/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { opponent } from "../engine/position.js";

/**
 * @typedef {object} Control in milliseconds
 * @property {number} main
 * @property {number} increment
 * @property {number} period of byo-yomi
 * @property {number} periods
 */

/**
 * @typedef {object} ClockState
 * @property {string} control
 * @property {Record<Color, number>} left by seat: the main time and all periods, in milliseconds
 */

/** @param {string} text the arguments of `kata-time_settings`: `absolute 300`, `fischer 300 5` or `byoyomi 300 30 3` */
export function readControl(text) {
  const [system, ...numbers] = text.split(" ");
  const [main, extra = 0, periods = 0] = numbers.map(Number);
  return { system, main: 1000 * main, increment: system === "fischer" ? 1000 * extra : 0, period: system === "byoyomi" ? 1000 * extra : 0, periods };
}

export class Clock {
  /** @type {ClockState | undefined} As it was at `#since`. */
  #state;
  /** @type {Color | undefined} The seat whose time is running. */
  running;
  #since = 0;
  #timer = 0;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    this.restore(undefined);
  }

  /** For a new game. */
  start() {
    const control = this.#table.settings.clock;
    const { main, period, periods } = readControl(control);
    const all = main + period * periods;
    this.restore(control ? { control, left: { black: all, white: all } } : undefined);
  }

  /** @param {ClockState | undefined} state */
  restore(state) {
    [this.#state, this.running] = [state, undefined];
  }

  /** @returns {ClockState | undefined} */
  get state() {
    const [state, seat] = [this.#state, this.running];
    if (!state || !seat) return state;
    return { ...state, left: { ...state.left, [seat]: Math.max(0, state.left[seat] - (Date.now() - this.#since)) } };
  }

  /** Whether the game has been lost on time. */
  get isOut() {
    return Object.values(this.#state?.left ?? {}).includes(0);
  }

  /**
   * What a seat's clock shows. `periods` is 0 in main time.
   * @param {Color} seat
   */
  read(seat) {
    const { control = "", left } = this.state ?? {};
    const [all, { period, periods }] = [left?.[seat] ?? 0, readControl(control)];
    if (all > period * periods || all === 0) return { ms: Math.max(0, all - period * periods), periods: 0 };
    const unspent = Math.ceil(all / period);
    return { ms: all - (unspent - 1) * period, periods: unspent };
  }

  /**
   * The commands that tell the engine its time.
   * @param {Color | undefined} color none for a search that is on no clock
   */
  commands(color) {
    if (!color || !this.#state || this.isOut) return ["kata-time_settings none"];
    const { ms, periods } = this.read(this.#table.opening.seatOf(color));
    return [`kata-time_settings ${this.#state.control}`, `time_left ${color} ${ms / 1000} ${periods}`];
  }

  /** @param {Color} seat one that has ended its turn, and so gains its increment or keeps its period */
  press(seat) {
    const { state } = this;
    if (!state || seat !== this.running || state.left[seat] === 0) return;
    const [{ increment, period }, { periods }] = [readControl(state.control), this.read(seat)];
    this.restore({ ...state, left: { ...state.left, [seat]: periods > 0 ? periods * period : state.left[seat] + increment } });
  }

  /** Runs the clock of whoever is to act, from the first stone on, while the game is live. */
  follow() {
    const { drill, editor, game, opening, outage, play } = this.#table;
    const wasOut = this.isOut;
    [this.#state, this.#since] = [this.state, Date.now()];
    if (this.running && this.isOut && !wasOut) this.#flag(opening.seatOf(this.running));
    const isLive = play.isLive && !play.isPaused && !outage && !editor.draft && !drill.attacker && game.shown?.position.stones.size;
    this.running = this.#state && !this.isOut && isLive && play.actor ? opening.seatOf(play.actor) : undefined;
    clearTimeout(this.#timer);
    // A timer of over 24 days would fire at once.
    if (this.running) this.#timer = setTimeout(() => this.follow(), Math.min(this.#state?.left[this.running] ?? 0, 1e9));
  }

  /** @param {Color} loser */
  #flag(loser) {
    const { game, listener } = this.#table;
    const { epoch } = this.#table;
    this.#table.request(async () => {
      if (epoch !== this.#table.epoch || !game.shown?.position.toMove) return;
      await game.edit([`tree_result ${opponent(loser)[0].toUpperCase()}+T`]);
      listener.flagged();
    });
  }
}
