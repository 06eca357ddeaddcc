// The steps of an opening rule: the points that a person collects, and the actions made of them.

/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { ROOT } from "../engine/tree.js";

/**
 * @typedef {object} Choice
 * @property {string} kind the word that its actions start with
 * @property {string} text
 * @property {number} points how many it takes
 * @property {number | null} declare the largest number of fifth moves, if one must be given
 */

/**
 * @typedef {object} OpeningView the `opening` of `tree_view`
 * @property {string} rule
 * @property {string | null} name
 * @property {string} black "first" or "second"
 * @property {string | null} actor none once the opening is done
 * @property {Choice[]} choices
 * @property {string[]} placed the stones of the next action that the line has already
 * @property {string[]} offers
 * @property {{ player: string, action: string, node: number }[]} actions
 */

export class Opening {
  /** @type {{ key: string, points: string[] }} */
  #draft = { key: "", points: [] };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  get view() {
    return this.#table.game.shown?.tree.view.opening;
  }

  get isUnderWay() {
    return Boolean(this.view?.actor);
  }

  /** The points chosen so far for the next action. They belong to one node. */
  get points() {
    return this.#draft.key === this.#key ? this.#draft.points : [];
  }

  /**
   * How many points a person must still choose for an action.
   * @param {Choice} choice
   */
  lacks({ points }) {
    return points - (this.view?.placed.length ?? 0);
  }

  /** Takes the engine to where the next action starts, if the node shown is among its stones. */
  async rewind() {
    if (this.view?.placed.length) await this.#table.gtp.ask(`tree_goto ${this.view.actions.at(-1)?.node ?? ROOT}`);
  }

  get #key() {
    return `${this.#table.epoch} ${this.#table.game.shown?.tree.current.id}`;
  }

  /**
   * @param {string} player "first" or "second"
   * @returns {Color}
   */
  colorOf(player) {
    return player === (this.view?.black ?? "first") ? "black" : "white";
  }

  /**
   * Which setting names the player of a colour. "black" is the first player's, swap or no swap.
   * @param {Color} color
   * @returns {Color}
   */
  seatOf(color) {
    return this.colorOf("first") === color ? "black" : "white";
  }

  /**
   * Adds a point or takes it away. Where one point is all that can be meant, it is played.
   * @param {string} vertex
   */
  choose(vertex) {
    const choices = this.view?.choices.filter((choice) => choice.points > 0) ?? [];
    if (choices.length === 1 && this.lacks(choices[0]) === 1 && !choices[0].declare) return this.#act(choices[0], [vertex]);
    const most = Math.max(...choices.map((choice) => this.lacks(choice)));
    const others = this.points.filter((point) => point !== vertex);
    const points = others.length < this.points.length ? others : [...others.slice(0, most - 1), vertex];
    this.#draft = { key: this.#key, points };
    this.#table.listener.changed();
  }

  /**
   * @param {Choice} choice
   * @param {string} declared the number of fifth moves, if the choice takes one
   */
  confirm(choice, declared) {
    this.#act(choice, [...this.points.slice(0, this.lacks(choice)), ...(choice.declare ? ["declare", declared] : [])]);
  }

  /**
   * @param {Choice} choice
   * @param {string[]} words
   */
  #act({ kind }, words) {
    this.#table.play.act([kind, ...(this.view?.placed ?? []), ...words].join(" "));
  }
}
