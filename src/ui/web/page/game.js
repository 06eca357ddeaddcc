// The game on the board: its whole record, and the point in it that is shown.
//
// The record is the engine's own SGF, kept unread. Loading it and undoing some stones puts any
// engine at any point of the game, which serves for stepping, for undo and for a new connection.

/** @import { Gtp } from "./gtp.js" */
/** @import { Move, Position } from "./position.js" */
import { Refusal } from "./gtp.js";
import { readPosition } from "./position.js";

/** What fits one GTP line in base64. */
const MAX_RECORD_BYTES = 47 * 1024;
/** Leaves room for the moves that fill the largest board. */
const MAX_KEPT_BYTES = MAX_RECORD_BYTES - 5 * 1024;
const FIELDS = ["black", "white", "result", "event", "date", "comment", "warning"];

/** @param {Uint8Array} bytes */
const loadCommand = (bytes) => `load_record ${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

export class Game {
  sgf = "";
  /** @type {Move[]} Every move, also those after the one shown. */
  moves = [];
  /** @type {Position | undefined} The one shown, which is also the engine's. */
  position;
  /** @type {Record<string, string>} What a loaded record says, by field. */
  info = {};
  /** @type {string[]} The engine's reasons, by the index of the move. */
  reasons = [];
  #gtp;

  /** @param {Gtp} gtp */
  constructor(gtp) {
    this.#gtp = gtp;
  }

  /** How many moves are on the board. */
  get shown() {
    return this.position?.moves.length ?? 0;
  }

  get isAtEnd() {
    return this.shown === this.moves.length;
  }

  /** Takes the engine's game as the whole game. */
  async adopt() {
    const [position, [sgf, ...values]] = await Promise.all([
      readPosition(this.#gtp),
      this.#gtp.askAll(["printsgf", ...FIELDS.map((field) => `record_info ${field}`)]),
    ]);
    const fork = position.moves.findIndex((move, i) => move.vertex !== this.moves[i]?.vertex);
    this.reasons = this.reasons.slice(0, fork < 0 ? position.moves.length : fork);
    this.info = Object.fromEntries(FIELDS.map((field, i) => [field, values[i]]));
    this.sgf = sgf;
    this.moves = position.moves;
    this.position = position;
  }

  /**
   * Puts the engine at a point of the record, whatever it held.
   * @param {number} count of moves
   */
  async show(count) {
    const back = this.moves.length - Math.max(0, Math.min(count, this.moves.length));
    const sent = this.#gtp.askAll([loadCommand(utf8(this.sgf)), `gg-undo ${back}`]);
    [this.position] = await Promise.all([readPosition(this.#gtp), sent]);
  }

  /**
   * Replaces the game with a record in any format that the engine reads.
   * @param {Blob} record
   */
  async load(record) {
    if (record.size === 0) throw new Refusal("the file is empty");
    if (record.size > MAX_RECORD_BYTES) {
      throw new Refusal("the file is over 47 KiB, the most that the page takes; 'inarow play' can load it and save its first game");
    }
    const bytes = await record.arrayBuffer().catch(() => Promise.reject(new Refusal("the file cannot be read")));
    await this.#gtp.ask(loadCommand(new Uint8Array(bytes)));
    // Text can grow on its way to UTF-8, and the game must stay small enough to load again.
    if (utf8(await this.#gtp.ask("printsgf")).length > MAX_KEPT_BYTES) {
      throw new Refusal("the record's names and comment are too long for the page");
    }
    await this.adopt();
    this.reasons = [];
  }

  /**
   * Plays for the colour to move. Any later moves are dropped, unless this is the next of them.
   * @param {string} vertex or "pass"
   */
  async play(vertex) {
    const isNext = this.moves[this.shown]?.vertex === vertex;
    await this.#gtp.ask(`play ${this.position?.toMove} ${vertex}`);
    if (isNext) this.position = await readPosition(this.#gtp);
    else await this.adopt();
  }
}
