// Runs a review, one turn at a time, so that the game can be stepped through meanwhile.

/** @import { Job } from "../engine/queue.js" */
/** @import { Table } from "../table.js" */
/** @import { TreeNode } from "../engine/tree.js" */
import { t } from "../language/language.js";

export class Review {
  /** @type {{ total: number, left: number } | undefined} In turns, while it runs. */
  progress;
  /** @type {{ name: string, line: TreeNode[] }} */
  #reviewed = { name: "", line: [] };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    this.progress = undefined;
  }

  /** The line with the win rates. It stays while one of its unreviewed variations is shown. */
  get line() {
    const tree = this.#table.game.shown?.tree;
    const name = `${this.#table.epoch} ${tree?.view.restorable}`;
    const rated = (/** @type {TreeNode[]} */ line) => line.findLast((node) => node.winrate !== undefined)?.id;
    const [line, old] = [tree?.line ?? [], this.#reviewed.line];
    // Another line takes over only if it has win rates of its own.
    const hasOwn = line.some(({ id, winrate }) => winrate !== undefined && (id === rated(old) || !old.some((node) => node.id === id)));
    const isAside = rated(old) !== undefined && !hasOwn;
    if (name !== this.#reviewed.name || !isAside) this.#reviewed = { name, line };
    return this.#reviewed.line;
  }

  /** The index in `line` of the node shown, or of the fork that leads to it. */
  get at() {
    const tree = this.#table.game.shown?.tree;
    const played = new Set(tree?.view.line.slice(0, tree.at + 1));
    return this.line.findLastIndex((node) => played.has(node.id));
  }

  /** The nodes since the board left the reviewed line. */
  get aside() {
    const tree = this.#table.game.shown?.tree;
    return tree?.line.slice(tree.view.line.indexOf(this.line[this.at]?.id) + 1, tree.at + 1) ?? [];
  }

  get isAside() {
    return this.aside.length > 0;
  }

  /** The end of the turn that the game had in place of the variation shown. */
  get rejoin() {
    const { line, at } = this;
    let end = Math.min(at + 1, line.length - 1);
    while (line[end + 1] && line[end + 1].color === line[end].color) end++;
    return line[end]?.id;
  }

  /** @param {1 | -1} side */
  mistake(side) {
    const { line, at, isAside } = this;
    return side > 0 ? line.slice(at + 1).find((node) => node.mark) : line.slice(0, at + Number(isAside)).findLast((node) => node.mark);
  }

  /** Starts, or cancels. The turns that have been judged stay so. */
  toggle() {
    const table = this.#table;
    table.configure({ pane: "review" });
    table.request(async () => {
      if (this.progress) return this.#finish();
      const total = Number(await table.gtp.ask("tree_review"));
      if (total === 0) return table.warn(t("There are no moves to review."));
      this.progress = { total, left: total };
    });
  }

  /** For a connection that has closed. */
  breakOff() {
    if (this.progress) this.#table.warn(t("The review was cut short, since the engine is gone. The game is kept."));
    this.reset();
  }

  /** @returns {Job | undefined} */
  idleJob() {
    const { progress } = this;
    const table = this.#table;
    if (!progress) return undefined;
    const run = async () => {
      const left = Number(await table.queue.think("tree_review_step"));
      if (left === progress.left) return;
      await (left === 0 ? this.#finish() : table.game.glimpse());
      progress.left = left;
    };
    const failed = (/** @type {string} */ cause) => {
      this.reset();
      table.warn(cause);
    };
    return { run, failed };
  }

  async #finish() {
    await this.#table.game.capture([]);
    this.reset();
  }
}
