// Keeps every game in the browser's database. What the browser refuses stays in memory.

/** @import { ClockState } from "../play/clock.js" */
/** @import { Copy } from "../engine/game.js" */
import { t } from "../language/language.js";

const NAME = "inarow";
const VERSION = 1;

/**
 * @typedef {object} Entry a game without its file, which may be large and seldom changes
 * @property {string} id
 * @property {string} revision changes with each edit
 * @property {number} time of the last edit
 * @property {string} title in the engine's English, as is `summary`
 * @property {string} black
 * @property {string} white
 * @property {string} summary
 * @property {boolean} isBlank
 * @property {string[]} opening
 * @property {string[]} edits
 * @property {number[]} path to the node of the last edit
 * @property {[string, string][]} reasons the engine's, by the moves up to its stone
 * @property {{ black: string, white: string, paused: boolean }} [seats] as in the settings
 * @property {ClockState} [clock]
 * @property {string} [file] the name of the file that it came from
 * @property {string} [about] its event and date
 * @property {{ width: number, height: number, black: string[], white: string[] }} [stones] at the last edit
 */

/** `crypto.randomUUID` needs HTTPS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @typedef {{ entry: Entry, source: Copy["source"] }} Stored */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => ["entries", "sources"].forEach((name) => request.result.createObjectStore(name));
  const database = await result(request);
  database.onversionchange = () => database.close();
  return database;
}

export class Shelf {
  /** @type {Map<string, Stored>} */
  #refused = new Map();
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  #warn;
  #otherTabs = new BroadcastChannel(NAME);

  /** @param {(message: string) => void} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /** @param {() => void} listener hears of each change that another tab makes */
  watch(listener) {
    this.#otherTabs.onmessage = listener;
  }

  /** Whether closing the tab would lose a game. */
  get isAtRisk() {
    return [...this.#refused.values()].some(({ entry }) => !entry.isBlank);
  }

  /** @returns {Promise<Entry[]>} the latest first */
  async list() {
    /** @type {Entry[]} */
    const stored = await this.#use("readonly", (entries) => result(entries.getAll())).catch(() => []);
    const refused = [...this.#refused.values()].map(({ entry }) => entry);
    return [...stored.filter(({ id }) => !this.#refused.has(id)), ...refused].sort((a, b) => b.time - a.time);
  }

  /**
   * @param {string} id
   * @returns {Promise<Stored | undefined>}
   */
  async get(id) {
    const read = () => this.#use("readonly", (entries, sources) => Promise.all([result(entries.get(id)), result(sources.get(id))]));
    if (this.#refused.has(id)) return this.#refused.get(id);
    const [entry, source] = await read().catch(() => []);
    return entry && source ? { entry, source } : undefined;
  }

  /**
   * Stores a game. If another tab has edited it since `before`, this one is kept beside that.
   * @param {Stored} game
   * @param {Stored} [before] what this tab last read or stored of it
   * @returns {Promise<Stored>} what is kept
   */
  async put(game, before) {
    const wasRefused = this.#refused.get(game.entry.id);
    let kept = game;
    try {
      await this.#use("readwrite", async (entries, sources) => {
        /** @type {Entry | undefined} */
        const old = await result(entries.get(game.entry.id));
        const isOwn = old?.revision === before?.entry.revision;
        if (old && !isOwn) kept = { ...game, entry: { ...game.entry, id: newId() } };
        entries.put(kept.entry, kept.entry.id);
        if (!isOwn || game.source !== before?.source) sources.put(game.source, kept.entry.id);
      });
    } catch (error) {
      if (!wasRefused || wasRefused.entry.isBlank) this.#warn(refusal(error));
      this.#refused.set(game.entry.id, game);
      return game;
    }
    this.#refused.delete(game.entry.id);
    return kept;
  }

  /** @param {string} id */
  async remove(id) {
    this.#refused.delete(id);
    // A database that cannot be written holds nothing that this tab could remove.
    await this.#use("readwrite", async (...stores) => stores.forEach((store) => store.delete(id))).catch(() => {});
  }

  /**
   * Runs one transaction to its end.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(entries: IDBObjectStore, sources: IDBObjectStore) => Promise<T>} work
   */
  async #use(mode, work) {
    const transaction = (await (this.#database ??= openDatabase())).transaction(["entries", "sources"], mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const worked = work(transaction.objectStore("entries"), transaction.objectStore("sources"));
    // Half a game must not be stored. A transaction that has failed already cannot be aborted again.
    worked.catch(() => transaction.abort()).catch(() => {});
    const [outcome] = await Promise.all([worked, ended]);
    if (mode === "readwrite") this.#otherTabs.postMessage("changed");
    return outcome;
  }
}

/** @param {unknown} error */
function refusal(error) {
  /** @type {Record<string, string | undefined>} */
  const causes = { QuotaExceededError: t("This browser's storage is full"), VersionError: t("A newer inarow keeps its games in this browser") };
  const cause = causes[error instanceof DOMException ? error.name : ""] ?? t("This browser refuses to store games");
  return t("{cause}, so this game lasts only while the tab is open. Save it as a file.", { cause });
}
