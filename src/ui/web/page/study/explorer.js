// What the position database has for the position shown.

/** @import { Job } from "../engine/queue.js" */
/** @import { Table } from "../table.js" */
import { encodeText, fromBase64 } from "../engine/base64.js";

/**
 * @typedef {object} Figures
 * @property {number} games
 * @property {number} black_wins
 * @property {number} white_wins
 * @property {number} draws
 * @property {number | null} winrate
 * @property {string | null} proof
 * @property {string | null} claim
 * @property {string | null} comment
 */

/** @typedef {Figures & { move: string, is_mirror: boolean }} Next */
/** @typedef {{ id: number, black: string, white: string, result: string | null, event: string, date: string }} Example */
/** @typedef {Figures & { moves: Next[], examples: Example[] }} Explored the reply of `db_query` */

export class Explorer {
  /** @type {boolean | undefined} Whether the engine has a database, once that is known. */
  isAvailable;
  /** The arguments of `db_query`. */
  #filter = "";
  /** @type {{ key: string, explored?: Explored }} */
  #found = { key: "" };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  get #key() {
    const { game, settings } = this.#table;
    return [game.shown?.position.key, this.#filter, settings.analysis, settings.columns].join("\n");
  }

  get #isShown() {
    return this.#table.settings.pane === "explore";
  }

  /** About the position shown, or nothing. */
  get explored() {
    return this.#isShown && this.#found.key === this.#key ? this.#found.explored : undefined;
  }

  /** @param {{ player: string, since: string, until: string, "opening-rule": string }} fields empty ones admit all */
  setFilter(fields) {
    const given = Object.entries({ ...fields, player: encodeText(fields.player) }).filter(([, value]) => value);
    this.#filter = given.flat().join(" ");
    this.#table.wake();
  }

  /**
   * Opens one of the games, at the position that it shares with the board.
   * @param {Example} example
   */
  open({ id }) {
    const { game, gtp, library } = this.#table;
    this.#table.request(async () => {
      const stones = game.shown?.position.stones.size ?? 0;
      await game.open(fromBase64(await gtp.ask(`db_game ${id}`)));
      const { tree, position } = game.shown ?? {};
      const setUp = (position?.stones.size ?? 0) - (position?.moves.filter(({ vertex }) => vertex !== "pass").length ?? 0);
      const placed = tree?.line.filter(({ move }) => move && move !== "pass");
      await game.visit(placed?.[stones - setUp - 1]?.id ?? 0);
      await library.begin({ paused: true });
    });
  }

  /** @returns {Job | undefined} */
  idleJob() {
    const { gtp } = this.#table;
    const key = this.#key;
    if (!this.#isShown || this.#found.key === key) return undefined;
    const run = async () => {
      const found = (this.#found = { key, explored: undefined });
      this.isAvailable = (await gtp.ask("known_command db_query")) === "true" && (await gtp.ask("get db")) !== "none";
      if (this.isAvailable) found.explored = JSON.parse(await gtp.ask(`db_query ${this.#filter}`));
    };
    return { run };
  }
}
