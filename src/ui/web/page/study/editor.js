// Moves through the tree and edits it: variations, comments, marks and set-up positions.

/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
/** @import { Tree } from "../engine/tree.js" */
import { encodeText } from "../engine/base64.js";

/** @typedef {"stone" | "triangle" | "square" | "circle" | "cross" | "label" | "bar"} Tool */

/**
 * @typedef {object} Draft a position that is being set up
 * @property {Map<string, Color>} stones
 * @property {Color | "erase"} brush
 * @property {Color} toPlay
 */

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/**
 * A long comment goes in parts, each of which fits a GTP line whatever its characters.
 * @param {string} text
 */
function commentCommands(text) {
  const [first = "", ...rest] = text.match(/.{1,11000}/gsu) ?? [];
  return [`tree_comment ${encodeText(first)}`, ...rest.map((part) => `tree_comment_append ${encodeText(part)}`)];
}

export class Editor {
  /** @type {Tool} What a click on the board does, unless there is a draft. */
  tool = "stone";
  /** The label tool's text; if empty, the next free letter. */
  label = "";
  /** @type {Draft | undefined} */
  draft;
  #isWriting = false;
  /** @type {{ node: number, text: string } | undefined} A comment whose request has not started. */
  #unsent;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    [this.tool, this.draft] = ["stone", undefined];
  }

  /** The engine does not play away from a position that is being edited or commented on. */
  get holdsEngine() {
    return this.draft !== undefined || this.#isWriting;
  }

  /** @param {(tree: Tree) => number | undefined} target the node to show, given the tree by then */
  step(target) {
    const { game } = this.#table;
    this.#table.request(async () => {
      const id = game.shown && !this.draft ? target(game.shown.tree) : undefined;
      if (id !== undefined) await game.visit(id);
    });
  }

  /** What can be done to the branches now. */
  get may() {
    const tree = this.draft || this.#table.outage ? undefined : this.#table.game.shown?.tree;
    return {
      promote: tree && !tree.isOnMainLine,
      delete: tree && tree.current.parent !== null,
      restore: tree && tree.view.restorable > 0,
    };
  }

  promote() {
    this.#table.request(async () => this.may.promote && this.#table.game.edit(["tree_promote"]));
  }

  delete() {
    const table = this.#table;
    table.request(async () => {
      if (!this.may.delete) return;
      await table.game.edit(["tree_delete"]);
      table.play.setLive(false);
      // The key works in every pane, and the way back is in this one.
      table.settings.pane = "study";
    });
  }

  /** Another engine would not know what was deleted. */
  restore() {
    this.#table.request(async () => this.may.restore && this.#table.game.capture(["tree_restore"]));
  }

  /** @param {boolean} isWriting */
  setWriting(isWriting) {
    this.#isWriting = isWriting;
    this.#table.wake();
  }

  /**
   * Keys that come faster than the engine's replies share one request.
   * @param {number} node
   * @param {string} text
   */
  comment(node, text) {
    const { game } = this.#table;
    if (this.#unsent?.node === node) return void (this.#unsent.text = text);
    const comment = (this.#unsent = { node, text });
    this.#table.request(async () => {
      if (this.#unsent === comment) this.#unsent = undefined;
      if (game.shown?.tree.current.id !== node) await game.visit(node);
      await game.edit(commentCommands([comment.text, game.shown?.tree.view.remark].filter(Boolean).join("\n")));
    });
  }

  /**
   * Does what a click on a point means.
   * @param {string} vertex
   */
  use(vertex) {
    const { analysis, game, listener, play } = this.#table;
    const { draft, tool, label } = this;
    if (draft) {
      if (draft.brush === "erase" || draft.stones.get(vertex) === draft.brush) draft.stones.delete(vertex);
      else draft.stones.set(vertex, draft.brush);
      return listener.changed();
    }
    if (tool === "stone") return play.place(vertex);
    if (tool === "bar") return analysis.toggleBar(vertex);
    this.#table.request(async () => {
      const { labels = {}, marks = {} } = game.shown?.tree.view ?? {};
      const text = label || (LETTERS.find((letter) => !Object.values(labels).includes(letter)) ?? "?");
      const isThere = tool === "label" ? vertex in labels && (!label || labels[vertex] === label) : marks[vertex] === tool;
      await game.edit([`tree_mark ${vertex} ${isThere ? "" : tool === "label" ? `label ${encodeText(text)}` : tool}`]);
    });
  }

  startDraft() {
    const table = this.#table;
    table.request(async () => {
      const position = table.game.shown?.position;
      this.draft ??= { stones: new Map(position?.stones), brush: "black", toPlay: position?.toMove ?? "black" };
      table.drill.reset();
      table.exercise.reset();
      table.settings.pane = "study";
    });
  }

  dropDraft() {
    this.draft = undefined;
    this.#table.listener.changed();
    this.#table.wake();
  }

  /** Adds the draft to the tree. If the engine refuses it, it stays to be corrected. */
  applyDraft() {
    const table = this.#table;
    table.request(async () => {
      if (!this.draft) return;
      const stones = [...this.draft.stones].map(([vertex, color]) => `${color} ${vertex}`);
      await table.game.edit([["tree_setup", this.draft.toPlay, ...stones].join(" ")]);
      this.reset();
      table.settings.paused = true;
      table.play.setLive(true);
    });
  }
}
