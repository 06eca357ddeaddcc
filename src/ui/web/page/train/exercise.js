// A position in which a person must find a good turn. A try is made on the engine's board, and not in the tree.

/** @import { Candidate } from "../study/analysis.js" */
/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { readCandidates } from "../study/analysis.js";
import { t } from "../language/language.js";
import { opponent, words } from "../engine/position.js";

/**
 * @typedef {object} Task a puzzle, or a mistake to retry
 * @property {string} pane the one that it belongs to, and ends with
 * @property {(stones: string[]) => Promise<void>} judge takes a whole turn, which is on the engine's board
 * @property {() => void} faltered the person has had help
 * @property {() => void} next
 */

export class Exercise {
  /** @type {Task | undefined} */
  task;
  /** @type {string[]} The stones of the try so far. */
  #stones = [];
  /** @type {string[]} Stones that are known not to do. */
  wrong = [];
  message = "";
  /** @type {"" | "good" | "bad"} */
  tone = "";
  /** @type {number | undefined} Where a turn is wanted. */
  #node;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    this.task = undefined;
    this.finish("");
  }

  follow() {
    if (this.task && this.task.pane !== this.#table.settings.pane) this.reset();
  }

  get isWaiting() {
    return this.#node !== undefined && this.#node === this.#table.game.shown?.tree.current.id;
  }

  get stones() {
    return this.isWaiting ? this.#stones : [];
  }

  /**
   * Asks for a turn at the node shown.
   * @param {string} message
   * @param {Exercise["tone"]} tone
   * @param {string[]} wrong
   */
  ask(message, tone = "", wrong = []) {
    Object.assign(this, { message, tone, wrong: wrong.filter((vertex) => vertex !== "pass") });
    [this.#node, this.#stones] = [this.#table.game.shown?.tree.current.id, []];
  }

  /** @param {string} message */
  finish(message) {
    this.ask(message, "good");
    this.#node = undefined;
  }

  takeBack() {
    this.#table.request(async () => this.#stones.pop());
  }

  /** @param {string} vertex or "pass" */
  attempt(vertex) {
    const table = this.#table;
    const run = async () => {
      if (!this.isWaiting || this.#stones.includes(vertex)) return;
      const stones = [...this.#stones, vertex];
      const isWhole = await this.tryOut(stones);
      [this.#stones, this.wrong] = [stones, []];
      if (isWhole) await table.during(t("Thinking"), async () => this.task?.judge(stones)).finally(() => (this.#stones = []));
      await table.game.show();
    };
    if (!table.activity) table.request(run, (cause) => table.listener.refused(vertex, cause));
  }

  /**
   * Puts stones on the engine's board, after the node shown.
   * @param {string[]} stones
   * @returns {Promise<boolean>} whether they end the turn
   */
  async tryOut(stones) {
    const { game, gtp } = this.#table;
    const color = game.shown?.position.toMove;
    await game.show();
    await gtp.askAll(stones.map((vertex) => `play ${color} ${vertex}`));
    return !(await gtp.ask("final_status")).startsWith(`in_progress ${color}`);
  }

  /**
   * Searches the engine's board after a turn.
   * @param {Color} mover who made that turn
   * @param {number} nodes
   * @returns {Promise<{ winRate: number, isProved: boolean, reply?: Candidate }>} for the mover
   */
  async rate(mover, nodes) {
    const { gtp, queue } = this.#table;
    const [state, winner] = words(await gtp.ask("final_status"));
    if (state !== "in_progress") return { winRate: state === "win" ? Number(winner === mover) : 0.5, isProved: true };
    /** @type {Candidate[]} */
    let replies = [];
    await queue.think(`kata-analyze ${opponent(mover)} interval 500 nodes ${nodes}`, (line) => (replies = readCandidates(line, opponent(mover))));
    const reply = replies.at(0);
    return { winRate: 1 - (reply?.winRate ?? 0.5), isProved: reply?.proof !== undefined, reply };
  }
}
