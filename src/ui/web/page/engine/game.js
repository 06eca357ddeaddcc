// The open game: the engine's tree, and the page's copy, from which any engine can make it again.
//
// The copy is a record file and the commands that have changed it since. After each edit a small
// tree is fetched whole as a new file. For a large one that takes too long, so its commands add up.

/** @import { Gtp } from "./gtp.js" */
/** @import { Position } from "./position.js" */
import { fromBase64, toBase64 } from "./base64.js";
import { Refusal } from "./gtp.js";
import { readPosition } from "./position.js";
import { ROOT, Tree } from "./tree.js";

/** The nodes and notes from which a tree is large. */
const LARGE = 30_000;
/** What fits one GTP line in base64. */
const PART_BYTES = 45 * 1024;
/** As many parts as may wait for the engine at once. */
const PARTS_A_TRIP = 8;

/**
 * @typedef {object} Copy
 * @property {Uint8Array<ArrayBuffer>} source a record file
 * @property {string[]} opening the commands that make a tree of it
 * @property {string[]} edits the commands that have changed the tree since
 */

/**
 * @typedef {object} Shown the current node
 * @property {Position} position
 * @property {Tree} tree
 */

/** @param {number[]} path */
const goTo = (path) => ["tree_goto", ROOT, ...path].join(" ");

export class Game {
  /** @type {Shown | undefined} */
  shown;
  /** @type {Copy | undefined} It is replaced, never changed. */
  copy;
  /** Whether the tree has something that the copy lacks. */
  #isAhead = false;
  /** @type {Uint8Array | undefined} */
  #uploaded;
  #gtp;

  /** @param {Gtp} gtp */
  constructor(gtp) {
    this.#gtp = gtp;
  }

  /** The copy as SGF, if that needs no engine. */
  get sgf() {
    return this.copy?.opening.length === 1 && this.copy.edits.length === 0 && !this.#isAhead ? this.copy.source : undefined;
  }

  /** For a new engine, which has no file. */
  forgetUpload() {
    this.#uploaded = undefined;
  }

  /** @param {Uint8Array} bytes */
  async upload(bytes) {
    if (bytes === this.#uploaded) return;
    this.#uploaded = undefined;
    let commands = ["tree_upload"];
    for (let at = 0; at < bytes.length; at += PART_BYTES) {
      commands.push(`tree_upload ${toBase64(bytes.subarray(at, at + PART_BYTES))}`);
      if (commands.length < PARTS_A_TRIP) continue;
      await this.#gtp.askAll(commands);
      commands = [];
    }
    await this.#gtp.askAll(commands);
    this.#uploaded = bytes;
  }

  /**
   * Replaces the tree with a game of a file.
   * @param {Uint8Array<ArrayBuffer>} source
   * @param {number} [number] which, if the file has several
   * @returns {Promise<string>} the engine's warnings
   */
  async open(source, number) {
    await this.upload(source);
    const warnings = await this.#gtp.ask(`tree_open ${number ?? 1}`);
    const shown = await this.#read([]);
    const { game, width, height } = shown.position;
    const opening = [`game ${game}`, `boardsize ${width} ${height}`, "tree_open"];
    this.#take(shown, number || shown.tree.view.size < LARGE ? await this.#fetch() : { source, opening, edits: [] });
    return warnings;
  }

  /**
   * Makes the tree from a copy.
   * @param {Copy} copy
   * @param {number[]} path
   */
  async restore(copy, path) {
    try {
      await this.upload(copy.source);
      for (const command of [...copy.opening, ...copy.edits]) await this.#gtp.ask(command);
    } catch (error) {
      // Half of another tree must not pass for the open game.
      if (error instanceof Refusal && this.copy && this.copy !== copy) await this.restore(this.copy, this.shown?.tree.view.path ?? []);
      throw error;
    }
    this.#take(await this.#readAt(path), copy);
  }

  /**
   * Puts the engine at a node, by default the one shown, whatever its board held.
   * @param {number[]} [path]
   */
  async show(path = this.shown?.tree.view.path ?? []) {
    this.shown = await this.#readAt(path);
  }

  /** @param {number} id */
  async visit(id) {
    this.shown = await this.#read([`tree_goto ${id}`]);
  }

  /**
   * Changes the tree at the current node.
   * @param {string[]} commands
   */
  async edit(commands) {
    const { copy, shown } = this;
    if (!copy || !shown || this.#isAhead || shown.tree.view.size < LARGE) return this.capture(commands);
    const edits = [...copy.edits, goTo(shown.tree.view.path), ...commands];
    this.#take(await this.#read(commands), { ...copy, edits });
  }

  /**
   * Changes the tree in a way that another engine could not repeat.
   * @param {string[]} commands
   */
  async capture(commands) {
    this.#take(...(await Promise.all([this.#read(commands), this.#fetch()])));
  }

  /** Takes in a change that more will soon follow. The copy of a large tree waits for a `capture`. */
  async glimpse() {
    if ((this.shown?.tree.view.size ?? 0) < LARGE) return this.capture([]);
    this.#isAhead = true;
    this.shown = await this.#read([]);
  }

  /** @param {string[]} commands to send first */
  async #read(commands) {
    const [, position, tree] = await Promise.all([this.#gtp.askAll(commands), readPosition(this.#gtp), Tree.read(this.#gtp)]);
    return { position: tree.view.foul ? lostByFoul(position, tree) : position, tree };
  }

  /** @param {number[]} path the root will do if it leads nowhere */
  #readAt(path) {
    return this.#read([goTo(path)]).catch((error) => (error instanceof Refusal ? this.#read([goTo([])]) : Promise.reject(error)));
  }

  /** @returns {Promise<Copy>} */
  async #fetch() {
    return { source: fromBase64(await this.#gtp.ask("tree_save")), opening: ["tree_open"], edits: [] };
  }

  /**
   * @param {Shown} shown
   * @param {Copy} copy
   */
  #take(shown, copy) {
    [this.shown, this.copy, this.#isAhead] = [shown, copy, false];
  }
}

/**
 * The engine's board stops before a foul, and the page shows the stone.
 * @param {Position} position
 * @param {Tree} tree
 * @returns {Position}
 */
function lostByFoul(position, { line, at }) {
  const vertex = line.slice(0, at + 1).findLast((node) => node.move && node.move !== "pass")?.move ?? "";
  const stones = new Map(position.stones).set(vertex, "black");
  return { ...position, key: `${position.key} foul`, stones, lastTurn: [vertex] };
}
