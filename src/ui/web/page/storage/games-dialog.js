// Lists games to choose from: the earlier ones, or those of a file.

/** @import { Table } from "../table.js" */
import { byId, html, onChoice, onClicks, setText, showChoice } from "../ui/dom.js";
import { counted, joined, players, resultText } from "../ui/wording.js";

const MOST_SHOWN = 200;

/**
 * @typedef {object} Row
 * @property {string} heading
 * @property {string} detail
 * @property {() => void} open
 * @property {() => Promise<void>} [remove]
 */

export class GamesDialog {
  #table;
  #dialog = byId("game-list", HTMLDialogElement);
  #filter = byId("game-filter", HTMLInputElement);
  /** @type {Row[]} */
  #rows = [];

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    onClicks({ games: () => this.showEarlier() });
    onChoice("game-sources", (source) => (source === "file" ? this.showFile() : this.showEarlier()));
    this.#filter.oninput = () => this.#draw();
  }

  async showEarlier() {
    const { library } = this.#table;
    const entries = (await library.shelf.list()).filter((entry) => !entry.isBlank);
    const rows = entries.map((entry) => {
      const isOpen = entry.id === library.id;
      const time = new Date(entry.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return {
        heading: players(entry) || entry.title,
        detail: joined(isOpen && "On the board", players(entry) && entry.title, entry.summary, time),
        open: () => isOpen || library.reopen(entry.id),
        remove: isOpen ? undefined : () => library.shelf.remove(entry.id),
      };
    });
    this.#show("earlier", rows);
  }

  showFile() {
    const { library } = this.#table;
    const rows = library.collection?.games.map((game, index) => ({
      heading: `${index + 1}. ${players(game) || "No names"}`,
      detail: game.error ?? joined(resultText(game.result), counted(game.moves, "move"), game.event, game.date),
      open: () => library.pick(index + 1),
    }));
    this.#show("file", rows ?? []);
  }

  /**
   * @param {string} source
   * @param {Row[]} rows
   */
  #show(source, rows) {
    const { collection } = this.#table.library;
    byId("game-sources").hidden = !collection;
    setText("file-games", `In ${collection?.name}`);
    showChoice("game-sources", source);
    [this.#rows, this.#filter.value] = [rows, ""];
    this.#draw();
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  #draw() {
    const wanted = this.#filter.value.toLowerCase().split(/\s+/);
    const found = this.#rows.filter((row) => {
      const text = `${row.heading} ${row.detail}`.toLowerCase();
      return wanted.every((word) => text.includes(word));
    });
    byId("game-rows").replaceChildren(...found.slice(0, MOST_SHOWN).map((row) => this.#item(row)));
    setText("game-count", counted(found.length, "game") + (found.length > MOST_SHOWN ? `. The first ${MOST_SHOWN} are shown; search for others.` : ""));
  }

  /** @param {Row} row */
  #item(row) {
    const choice = html("button", { class: "choice" }, html("b", {}, row.heading), row.detail);
    choice.onclick = () => {
      this.#dialog.close();
      row.open();
    };
    if (!row.remove) return html("li", {}, choice);
    const remover = html("button", { class: "remove" }, "Delete");
    remover.onclick = async ({ detail: clicks }) => {
      // There is no way back, so it takes a second press, and a double click is only one.
      if (remover.textContent === "Delete" || clicks > 1) return void (remover.textContent = "For good?");
      await row.remove?.();
      this.#rows = this.#rows.filter((other) => other !== row);
      this.#draw();
      this.#filter.focus();
    };
    return html("li", {}, choice, remover);
  }
}
