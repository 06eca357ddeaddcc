// The end of a game. It shows beside the board and takes no focus, so that the second half of
// a double tap, or of a key that bounces, cannot reach its buttons.

/** @import { Shown } from "../engine/game.js" */
/** @import { Position } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { byId, onClicks, setText } from "../ui/dom.js";
import { counted } from "../ui/wording.js";

const RESTART_SECONDS = 4;

export class Result {
  #table;
  /** The position that it is about, or "". */
  #key = "";
  #timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    onClicks({
      "result-again": () => table.library.restart(),
      "result-review": () => {
        this.#close();
        table.review.toggle();
      },
    });
    const box = byId("auto-restart", HTMLInputElement);
    box.onchange = () => {
      table.configure({ autoRestart: box.checked });
      this.#countDown(RESTART_SECONDS);
    };
  }

  /** @param {Position} position */
  open(position) {
    const line = position.winningLine;
    const turns = `after ${counted(position.moves.at(-1)?.turn ?? 0, "turn")}`;
    this.#key = position.key;
    setText("result-detail", line.length > 0 ? `${line[0]} to ${line.at(-1)}, ${turns}.` : `No line ${turns}.`);
    this.#countDown(RESTART_SECONDS);
  }

  /** @param {Shown} shown */
  render({ position }) {
    if (position.key !== this.#key) this.#close();
    byId("result").hidden = !this.#key;
    byId("auto-restart", HTMLInputElement).checked = this.#table.settings.autoRestart;
  }

  #close() {
    clearTimeout(this.#timer);
    this.#key = "";
  }

  /** @param {number} seconds */
  #countDown(seconds) {
    clearTimeout(this.#timer);
    const isOn = this.#table.settings.autoRestart;
    setText("result-again", isOn && seconds > 0 ? `Play again in ${seconds}` : "Play again");
    if (isOn && seconds > 0) this.#timer = setTimeout(() => this.#countDown(seconds - 1), 1000);
    else if (isOn) this.#table.library.restart();
  }
}
