// Which game is open: new ones, files and earlier games. The open one is kept on the shelf.

/** @import { Copy } from "../engine/game.js" */
/** @import { Stored } from "./shelf.js" */
/** @import { Settings } from "./store.js" */
/** @import { Table } from "../table.js" */
import { Refusal } from "../engine/gtp.js";
import { t, told } from "../language/language.js";
import { Shelf, newId } from "./shelf.js";
import { englishResult, joined } from "../ui/wording.js";

/** The engine's own limit, checked here so that no larger file is read into memory. */
const MAX_FILE_MIB = 128;

/**
 * @typedef {object} Listed a game of a file, as `tree_games` gives it
 * @property {string} black
 * @property {string} white
 * @property {string | null} result
 * @property {string} event
 * @property {string} date
 * @property {number} moves
 * @property {boolean} [cut]
 * @property {string} [error]
 */

/** @typedef {{ name: string, source: Copy["source"], number?: number, file?: string }} Wanted a game to open */
/** @typedef {{ name: string, source: Copy["source"], games: Listed[] }} Collection */

/**
 * @param {Blob} file
 * @returns {Promise<Copy["source"]>}
 */
export async function readFile(file) {
  if (file.size === 0) throw new Refusal("the file is empty");
  if (file.size > MAX_FILE_MIB << 20) throw new Refusal(`it is over the limit of ${MAX_FILE_MIB} MiB`);
  const buffer = await file.arrayBuffer().catch(() => Promise.reject(new Refusal("the file cannot be read")));
  return new Uint8Array(buffer);
}

export class Library {
  /** The open game's, on the shelf. */
  id = "";
  /** The name of the file that held the open game and no other, or "". */
  file = "";
  /** @type {Collection | undefined} The last file that held several games. */
  collection;
  /** @type {Stored | undefined} */
  #stored;
  /** @type {Copy | undefined} */
  #storedCopy;
  #storedSeats = "";
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.shelf = new Shelf((message) => table.warn(message));
  }

  /**
   * @param {string[]} commands those that choose the game; by default it stays the same
   * @param {Partial<Settings>} [players]
   * @param {(refusal?: string) => void} [done] takes the outcome, in place of a warning
   */
  restart(commands = this.#sameGame(), players = {}, done = undefined) {
    const table = this.#table;
    table.request(async () => {
      for (const command of commands) await table.gtp.ask(command);
      await table.game.capture(["tree_new"]);
      await this.begin({ ...players, paused: false, pane: "play" });
      table.clock.start();
      done?.();
    }, done);
  }

  #sameGame() {
    const { shown } = this.#table.game;
    if (!shown) return ["clear_board"];
    const { game, width, height } = shown.position;
    return [`game ${game}`, `boardsize ${width} ${height}`, `set opening-rule ${shown.tree.view.opening.rule}`];
  }

  /**
   * Opens a record, or lists its games if it has several.
   * @param {Blob} file
   * @param {string} name
   */
  open(file, name) {
    const table = this.#table;
    const load = async () => {
      const source = await readFile(file);
      await table.game.upload(source);
      /** @type {Listed[]} */
      const games = JSON.parse(await table.gtp.ask("tree_games"));
      if (games.every((game) => game.error)) throw new Refusal(games[0].error);
      if (games.length === 1) return this.#offer({ name, source, file: file instanceof File ? name : "" }, games[0]);
      this.collection = { name, source, games };
      table.listener.listed();
    };
    this.opening(name, load);
  }

  /** @param {number} number of a game of the collection, from 1 */
  pick(number) {
    const [{ collection }, name] = [this, t("game {number}", { number })];
    if (collection) this.opening(name, () => this.#offer({ name, source: collection.source, number }, collection.games[number - 1]));
  }

  /** @param {string} id of an earlier game */
  reopen(id) {
    this.opening(t("that game"), async () => {
      if (!(await this.restore(id))) throw new Refusal("it is no longer stored in this browser");
      Object.assign(this.#table.settings, this.#stored?.entry.seats ?? { paused: true });
      this.#storedSeats = this.#seats;
    });
  }

  /**
   * @param {string} id
   * @param {number[]} [path] by default, to the node of its last edit
   * @returns {Promise<boolean>} whether the shelf has it
   */
  async restore(id, path) {
    const stored = await this.shelf.get(id);
    if (!stored) return false;
    const { entry, source } = stored;
    const copy = { source, opening: entry.opening, edits: entry.edits };
    await this.#table.game.restore(copy, path ?? entry.path);
    await this.#switchTo(stored, copy);
    this.#table.play.reasons = new Map(entry.reasons);
    this.#table.clock.restore(entry.clock);
    return true;
  }

  /**
   * Takes the engine's tree as another game, so that the one before stays as it was.
   * @param {Partial<Settings>} settings
   */
  begin(settings) {
    Object.assign(this.#table.settings, settings);
    return this.#switchTo(undefined, undefined);
  }

  get #seats() {
    return `${this.#table.settings.black} ${this.#table.settings.white}`;
  }

  /** Stores the open game, if it has been edited or has other players. */
  async keep() {
    const { clock, exercise, game, settings } = this.#table;
    const { copy, shown } = game;
    if (!copy || !shown || (copy === this.#storedCopy && this.#seats === this.#storedSeats)) return;
    const { view, turns, isBlank } = shown.tree;
    const { width, height, stones } = shown.position;
    const having = (/** @type {string} */ color) => [...stones.keys()].filter((vertex) => stones.get(vertex) === color);
    const entry = {
      id: this.id,
      revision: newId(),
      time: Date.now(),
      title: `${view.title}, ${width} × ${height}`,
      black: view.black,
      white: view.white,
      summary: joined(`${turns.at(-1)} move${turns.at(-1) === 1 ? "" : "s"}`, englishResult(view.result)),
      isBlank: isBlank || exercise.task?.pane === "puzzles",
      seats: { black: settings.black, white: settings.white, paused: settings.paused },
      clock: clock.state,
      file: this.file,
      about: joined(view.event, view.date),
      stones: { width, height, black: having("black"), white: having("white") },
      opening: copy.opening,
      edits: copy.edits,
      path: view.path,
      reasons: [...this.#table.play.reasons],
    };
    [this.#storedCopy, this.#storedSeats] = [copy, this.#seats];
    this.#stored = await this.shelf.put({ entry, source: copy.source }, this.#stored);
    this.id = this.#stored.entry.id;
  }

  /**
   * @param {Stored | undefined} stored
   * @param {Copy | undefined} copy
   */
  async #switchTo(stored, copy) {
    const left = this.#stored?.entry;
    [this.#stored, this.#storedCopy, this.id] = [stored, copy, stored?.entry.id ?? newId()];
    [this.file, this.#storedSeats] = [stored?.entry.file ?? "", this.#seats];
    this.#table.startAfresh();
    // Another tab may have begun to play on the same empty board.
    if (left?.isBlank && left.id !== this.id && (await this.shelf.get(left.id))?.entry.isBlank) await this.shelf.remove(left.id);
  }

  /**
   * Loads a game. One that may be cut short replaces the board only if the person says so.
   * @param {Wanted} wanted
   * @param {Listed} listed
   */
  async #offer(wanted, { cut, moves }) {
    const load = () => this.#load(wanted);
    if (!cut) return load();
    const answer = { text: t("Open what there is"), act: () => this.opening(wanted.name, load) };
    const detail = t("The end of {name} is missing, after {n, plural, one {# move} other {# moves}} of its main line.", { name: wanted.name, n: moves });
    this.#table.listener.ask(t("It may be cut short"), detail, [answer]);
  }

  /**
   * Asks which game a record is of, if that is in doubt. The engine then takes later ones for the same.
   * @param {Wanted} wanted
   * @returns {Promise<boolean>} whether it has asked
   */
  async #askGame(wanted) {
    const [{ gtp, listener }, { name, number }] = [this.#table, wanted];
    const choices = (await gtp.ask(`tree_choices ${number ?? 1}`)).split("\n").filter(Boolean);
    const answers = choices.map((line) => {
      const [game, ...title] = line.split(" ");
      const load = () => gtp.ask(`game ${game}`).then(() => this.#load(wanted));
      return { text: told(title.join(" ")), act: () => this.opening(name, load) };
    });
    if (answers.length > 0) listener.ask(t("Which game is it?"), t("The rules are not named in {name}.", { name }), answers);
    return answers.length > 0;
  }

  /** @param {Wanted} wanted */
  async #load(wanted) {
    const { game } = this.#table;
    let warnings;
    try {
      warnings = await game.open(wanted.source, wanted.number);
    } catch (error) {
      if (error instanceof Refusal && (await this.#askGame(wanted))) return;
      throw error;
    }
    const isStudy = game.shown?.tree.view.nodes.some((node) => node.children > 1);
    // A record is opened to be looked at, so the engine must not play on at once.
    await this.begin({ paused: true, pane: isStudy ? "study" : "play" });
    this.file = wanted.file ?? "";
    if (warnings) this.#table.warn(warnings.split("\n").map(told).join("; "));
  }

  /**
   * Runs a task that reads a file.
   * @param {string} name
   * @param {() => Promise<unknown>} task
   */
  opening(name, task) {
    const table = this.#table;
    const failed = (/** @type {string} */ cause) => table.warn(t("Cannot open {name}: {cause}", { name, cause }));
    if (table.outage) failed(told("the page is not connected to its engine"));
    table.request(() => table.during(t("Opening"), task), failed);
  }
}
