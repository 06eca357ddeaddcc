// Reads the engine's view of its game tree, and finds the way around in it.

/** @import { Gtp } from "./gtp.js" */
/** @import { OpeningView } from "../play/opening.js" */
/** @import { Color } from "./position.js" */
import { turnNumbers } from "./position.js";

/**
 * @typedef {object} TreeNode
 * @property {number} id
 * @property {number | null} parent
 * @property {Color} [color]
 * @property {string} [move] a vertex or "pass"
 * @property {number} children how many it has, also those that the view leaves out
 * @property {boolean} noted
 * @property {number} [winrate] Black's, from a review
 * @property {string} [mark] what a review found wrong
 * @property {number} [better] the last node of the better turn
 */

/**
 * @typedef {object} View the reply of `tree_view`, which protocol.md describes
 * @property {string} title
 * @property {string} black
 * @property {string} white
 * @property {string | null} result
 * @property {string} event
 * @property {string} date
 * @property {string} about
 * @property {number} size
 * @property {number} restorable
 * @property {number} node
 * @property {number[]} path
 * @property {string} comment
 * @property {string} remark the part of it that a review wrote
 * @property {Record<string, string>} labels
 * @property {Record<string, string>} marks
 * @property {string | null} foul
 * @property {boolean} pass_draws
 * @property {OpeningView} opening
 * @property {number[]} line
 * @property {TreeNode[]} nodes
 */

export const ROOT = 0;

export class Tree {
  #byId;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.#byId = new Map(view.nodes.map((node) => [node.id, node]));
    this.line = view.line.flatMap((id) => this.#byId.get(id) ?? []);
    /** The current node's index in `line`. */
    this.at = view.line.indexOf(view.node);
    this.current = this.line[this.at];
    /** The turn of each node of `line`. */
    this.turns = turnNumbers(this.line);
  }

  /** @param {Gtp} gtp */
  static async read(gtp) {
    return new Tree(JSON.parse(await gtp.ask("tree_view")));
  }

  /** Whether it holds nothing but the choice of a game. */
  get isBlank() {
    return this.view.size === 1 && !this.view.black && !this.view.white && !this.view.about;
  }

  /** The comment without a review's remark. */
  get ownComment() {
    const { comment, remark } = this.view;
    return remark ? comment.replace(`\n${remark}`, "").replace(remark, "") : comment;
  }

  /** @param {number} id */
  hasPassed(id) {
    return this.view.line.slice(0, this.at + 1).includes(id);
  }

  get isOnMainLine() {
    return this.line.slice(this.at + 1).every((node) => this.childrenOf(node.parent)[0] === node) && !this.view.path.some(Boolean);
  }

  /** @param {number | null} id */
  childrenOf(id) {
    return this.view.nodes.filter((node) => node.parent === id);
  }

  /**
   * The neighbouring branch at the latest fork that has one on that side.
   * @param {1 | -1} side
   */
  branch(side) {
    for (const node of this.line.slice(0, this.at + 1).reverse()) {
      if ((this.#byId.get(node.parent ?? -1)?.children ?? 0) < 2) continue;
      const siblings = this.childrenOf(node.parent);
      const neighbour = siblings[siblings.indexOf(node) + side];
      if (neighbour) return neighbour;
    }
    return undefined;
  }

  /** The stones of the turn that a review prefers to the current one. */
  get betterTurn() {
    const stones = [];
    for (let node = this.#byId.get(this.current.better ?? -1); node?.move && node.color === this.current.color; ) {
      stones.unshift(node.move);
      node = this.#byId.get(node.parent ?? -1);
    }
    return stones;
  }
}
