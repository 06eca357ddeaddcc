// Lists games to choose from: the earlier ones, or those of a file.

/** @import { Entry } from "./shelf.js" */
/** @import { Table } from "../table.js" */
import { byId, html, onChoice, onClicks, setText, showChoice, svg } from "../ui/dom.js";
import { LANGUAGE, t, told } from "../language/language.js";
import { COLUMNS } from "../ui/lettering.js";
import { playerName } from "../play/play-card.js";
import { COLORS } from "../engine/position.js";
import { joined, players, resultText } from "../ui/wording.js";

const MOST_SHOWN = 200;

/**
 * @typedef {object} Row
 * @property {string} heading
 * @property {string} detail
 * @property {Entry["stones"]} [stones]
 * @property {() => void} open
 * @property {() => Promise<void>} [remove]
 */

/** @param {string} text */
const withoutAccents = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[đłøı]/g, (letter) => "dloi"["đłøı".indexOf(letter)]);

/** @param {NonNullable<Entry["stones"]>} stones */
function thumbnail({ width, height, ...points }) {
  const dot = (/** @type {string} */ vertex) => `M${COLUMNS.indexOf(vertex[0]) + 1} ${height + 1 - Number(vertex.slice(1))}h0`;
  const paths = COLORS.map((color) => svg("path", { class: color, d: points[color].map(dot).join("") }));
  return svg("svg", { viewBox: `0 0 ${width + 1} ${height + 1}`, "aria-hidden": "true" }, ...paths);
}

export class GamesDialog {
  #table;
  #dialog = byId("game-list", HTMLDialogElement);
  #filter = byId("game-filter", HTMLInputElement);
  /** @type {Row[]} */
  #rows = [];
  #source = "";

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    onClicks({ games: () => this.showEarlier() });
    onChoice("game-sources", (source) => (source === "file" ? this.showFile() : this.showEarlier()));
    this.#filter.oninput = () => this.#draw();
    table.library.shelf.watch(async () => {
      const rows = this.#dialog.open && (await this.#earlier());
      if (!rows || this.#source !== "earlier") return;
      this.#rows = rows;
      this.#draw();
    });
  }

  async showEarlier() {
    this.#show("earlier", await this.#earlier());
  }

  /** @returns {Promise<Row[]>} */
  async #earlier() {
    const { library } = this.#table;
    const entries = (await library.shelf.list()).filter((entry) => !entry.isBlank);
    return entries.map((entry) => {
      const isOpen = entry.id === library.id;
      const time = new Date(entry.time).toLocaleString(LANGUAGE, { dateStyle: "medium", timeStyle: "short" });
      const seats = entry.seats && `${playerName(entry.seats.black)} – ${playerName(entry.seats.white)}`;
      const [heading, ...rest] = [players(entry), entry.file, !players(entry) && !entry.file && seats, told(entry.title)].filter(Boolean);
      return {
        heading: `${heading}`,
        detail: joined(isOpen && t("On the board"), ...rest, entry.about, told(entry.summary), time),
        stones: entry.stones,
        open: () => isOpen || library.reopen(entry.id),
        remove: isOpen ? undefined : () => library.shelf.remove(entry.id),
      };
    });
  }

  showFile() {
    const { library } = this.#table;
    const rows = library.collection?.games.map((game, index) => ({
      heading: `${index + 1}. ${players(game) || t("No names")}`,
      detail: game.error ? told(game.error) : joined(resultText(game.result), t("{n, plural, one {# move} other {# moves}}", { n: game.moves }), game.event, game.date),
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
    setText("file-games", t("In {name}", { name: collection?.name ?? "" }));
    showChoice("game-sources", source);
    [this.#source, this.#rows, this.#filter.value] = [source, rows, ""];
    this.#draw();
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  #draw() {
    const wanted = withoutAccents(this.#filter.value).split(/\s+/);
    const found = this.#rows.filter((row) => {
      const text = withoutAccents(`${row.heading} ${row.detail}`);
      return wanted.every((word) => text.includes(word));
    });
    byId("game-rows").replaceChildren(...found.slice(0, MOST_SHOWN).map((row) => this.#item(row)));
    const count = t("{n, plural, one {# game} other {# games}}", { n: found.length });
    setText("game-count", joined(count, found.length > MOST_SHOWN && t("The first {most} are shown; search for others.", { most: MOST_SHOWN })));
  }

  /** @param {Row} row */
  #item(row) {
    const choice = html("button", { class: "choice" }, row.stones ? thumbnail(row.stones) : "", html("b", {}, row.heading), row.detail);
    choice.onclick = () => {
      this.#dialog.close();
      row.open();
    };
    if (!row.remove) return html("li", {}, choice);
    const remover = html("button", { class: "remove" }, t("Delete"));
    remover.onclick = async ({ detail: clicks }) => {
      // There is no way back, so it takes a second press, and a double click is only one.
      if (remover.textContent === t("Delete") || clicks > 1) return void (remover.textContent = t("For good?"));
      await row.remove?.();
      this.#rows = this.#rows.filter((other) => other !== row);
      this.#draw();
      this.#filter.focus();
    };
    return html("li", {}, choice, remover);
  }
}
