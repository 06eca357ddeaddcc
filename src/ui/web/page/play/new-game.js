// The dialog that asks for a game, an opening rule, an opponent, a level, a colour and a clock.

/** @import { Table } from "../table.js" */
import { readControl } from "./clock.js";
import { byId, setText } from "../ui/dom.js";
import { FULL_STRENGTH } from "./play.js";
import { selectValue } from "./play-card.js";

export class NewGameDialog {
  #table;
  #dialog = byId("chooser", HTMLDialogElement);
  #form = byId("chooser-form", HTMLFormElement);

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#form.onchange = ({ target }) => {
      if (target instanceof HTMLInputElement && target.name === "game") {
        this.#field("width").value = this.#field("height").value = target.dataset.size ?? "";
      }
      this.#showFields();
    };
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      if (table.outage) return setText("chooser-error", table.outage);
      // The engine is the judge of which numbers make a game.
      const done = (/** @type {string | undefined} */ refusal) => (refusal ? setText("chooser-error", refusal) : this.#dialog.close());
      table.library.restart(this.#commands(), { ...this.#players(), clock: this.#clock() }, done);
    };
  }

  open() {
    const position = this.#table.game.shown?.position;
    if (!position) return;
    const { black, white } = this.#table.settings;
    const engines = [white, black].filter((player) => player !== "person");
    const [name, numbers] = position.game.split(":");
    const [, , k, p = "1", q = "1"] = numbers?.match(/\d+/g) ?? [];
    const { system, main, increment, period, periods } = readControl(this.#table.settings.clock);
    const values = {
      system,
      ...(system && { minutes: main / 60_000 }),
      ...(increment && { increment: increment / 1000 }),
      ...(period && { period: period / 1000, periods }),
      ...(numbers ? { game: "custom", k, p, q } : { game: name }),
      rule: this.#table.opening.view?.rule,
      width: position.width,
      height: position.height,
      opponent: ["person", "engine", "itself"][engines.length],
      color: white === "person" && black !== "person" ? "white" : "black",
    };
    for (const [field, value] of Object.entries(values)) this.#field(field).value = `${value}`;
    selectValue("level", engines[0] ?? FULL_STRENGTH);
    this.#showFields();
    this.#dialog.showModal();
    byId("chooser-start").focus({ preventScroll: true });
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }

  #showFields() {
    const opponent = this.#field("opponent").value;
    byId("custom-fields", HTMLFieldSetElement).disabled = this.#field("game").value !== "custom";
    this.#field("rule").disabled = ["connect6", "tictactoe"].includes(this.#field("game").value);
    this.#field("level").disabled = opponent === "person";
    this.#field("color").disabled = opponent !== "engine";
    const system = this.#field("system").value;
    const used = { minutes: system !== "", increment: system === "fischer", period: system === "byoyomi", periods: system === "byoyomi" };
    for (const [name, isUsed] of Object.entries(used)) this.#field(name).disabled = !isUsed;
    this.#field("minutes").min = system === "byoyomi" ? "0" : "0.01";
    setText("chooser-error", "");
  }

  #clock() {
    const extras = ["increment", "period", "periods"].map((name) => this.#field(name)).filter(({ disabled }) => !disabled);
    const system = this.#field("system").value;
    return system && [system, Math.ceil(60 * this.#field("minutes").valueAsNumber), ...extras.map((field) => field.valueAsNumber)].join(" ");
  }

  #commands() {
    const [width, height, k, p, q] = ["width", "height", "k", "p", "q"].map((name) => Number(this.#field(name).value));
    const game = this.#field("game").value;
    const rule = `set opening-rule ${this.#field("rule").disabled ? "free" : this.#field("rule").value}`;
    if (game === "custom") return [`game connect:${width},${height},${k},${p},${q}`, rule];
    return [`game ${game}`, `boardsize ${width} ${height}`, rule];
  }

  #players() {
    const [opponent, level, color] = ["opponent", "level", "color"].map((name) => this.#field(name).value);
    if (opponent === "person") return { black: "person", white: "person" };
    if (opponent === "itself") return { black: level, white: level };
    const isBlack = color === "random" ? Math.random() < 0.5 : color === "black";
    return isBlack ? { black: "person", white: level } : { black: level, white: "person" };
  }
}
