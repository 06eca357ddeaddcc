// What appears over the page: the choice of a new game, the result, and notices.

/** @import { Position } from "./position.js" */
/** @import { Table } from "./table.js" */
import { byId, setText } from "./dom.js";
import { statusText } from "./position.js";

const RESTART_SECONDS = 4;
const NOTICE_MS = 7000;

export class Notice {
  #timer = 0;

  /** @param {string} message */
  show(message) {
    setText("notice", message.replace(/^[a-z]/, (first) => first.toUpperCase()));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => setText("notice", ""), NOTICE_MS);
  }
}

export class NewGameDialog {
  #table;
  #dialog = byId("chooser", HTMLDialogElement);
  #form = byId("chooser-form", HTMLFormElement);

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    byId("chooser-cancel").onclick = () => this.#dialog.close();
    this.#form.onchange = ({ target }) => {
      if (!(target instanceof HTMLInputElement) || target.name !== "game") return;
      this.#field("width").value = this.#field("height").value = target.dataset.size ?? "";
      this.#showFields();
    };
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      if (table.outage) return setText("chooser-error", table.outage);
      // The engine is the judge of which numbers make a game.
      table.restart(this.#commands(), (refusal) => (refusal ? setText("chooser-error", refusal) : this.#dialog.close()));
    };
  }

  open() {
    const position = this.#table.game.position;
    if (!position) return;
    const [name, numbers] = position.game.split(":");
    const [, , k, p = "1", q = "1"] = numbers?.split(",") ?? [];
    const { width, height } = position;
    const values = numbers ? { game: "custom", width, height, k, p, q } : { game: name, width, height };
    for (const [field, value] of Object.entries(values)) this.#field(field).value = `${value}`;
    this.#showFields();
    this.#dialog.showModal();
    byId("chooser-start").focus();
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement | RadioNodeList} */ (this.#form.elements.namedItem(name));
  }

  #showFields() {
    byId("custom-fields", HTMLFieldSetElement).disabled = this.#field("game").value !== "custom";
    setText("chooser-error", "");
  }

  #commands() {
    const [width, height, k, p, q] = ["width", "height", "k", "p", "q"].map((name) => Number(this.#field(name).value));
    const game = this.#field("game").value;
    if (game === "custom") return [`game connect:${width},${height},${k},${p},${q}`];
    return [`game ${game}`, `boardsize ${width} ${height}`];
  }
}

/** Not modal, so that the finished game can still be looked at and stepped through. */
export class ResultDialog {
  #table;
  #dialog = byId("result", HTMLDialogElement);
  /** @type {Position | undefined} */
  #position;
  #timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    byId("result-close").onclick = () => this.close();
    byId("result-again").onclick = () => table.restart();
    const box = byId("auto-restart", HTMLInputElement);
    box.onchange = () => {
      table.configure({ autoRestart: box.checked });
      this.#countDown(RESTART_SECONDS);
    };
  }

  /** @param {Position} position */
  open(position) {
    const line = position.winningLine;
    this.#position = position;
    setText("result-title", statusText(position));
    const turns = `after ${position.moves.at(-1)?.turn} turns`;
    setText("result-detail", line.length > 0 ? `${line[0]} to ${line.at(-1)}, ${turns}` : `No line ${turns}`);
    // It keeps to the half of the board that has less of the winning line.
    const rows = line.map((vertex) => Number(vertex.slice(1)));
    this.#dialog.classList.toggle("high", Math.min(...rows) + Math.max(...rows) <= position.height);
    this.#dialog.show();
    this.#countDown(RESTART_SECONDS);
  }

  /** @param {Position} position the one shown; the dialog closes when that is another */
  follow(position) {
    if (position !== this.#position) this.close();
  }

  close() {
    clearTimeout(this.#timer);
    this.#dialog.close();
  }

  /** @param {number} seconds */
  #countDown(seconds) {
    clearTimeout(this.#timer);
    const isOn = this.#table.settings.autoRestart;
    setText("result-again", isOn && seconds > 0 ? `New game in ${seconds}` : "New game");
    if (isOn && seconds > 0) this.#timer = setTimeout(() => this.#countDown(seconds - 1), 1000);
    else if (isOn) this.#table.restart();
  }
}
