// The end of a game. It shows beside the board and takes no focus, so that the second half of
// a double tap, or of a key that bounces, cannot reach its buttons.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { isDialogOpen } from "../ui/dialogs.js";
import { byId, onClicks, setText } from "../ui/dom.js";
import { t } from "../language/language.js";
import { lettered } from "../ui/lettering.js";
import { COLORS } from "../engine/position.js";

const RESTART_SECONDS = 4;

export class Result {
  #table;
  /** The position that it is about, or "". */
  #key = "";
  #timer = 0;
  /** @type {{ seat: string, level: number, isHigher: boolean } | undefined} */
  #advice;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    onClicks({
      "result-again": () => table.library.restart(),
      "result-level": () => this.#advice && table.library.restart(undefined, { [this.#advice.seat]: `search:${this.#advice.level}` }),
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

  /** @param {Shown} shown */
  open(shown) {
    this.#key = shown.position.key;
    this.#advice = this.#record(shown);
    this.#countDown(RESTART_SECONDS);
  }

  /** @param {Shown} shown */
  render({ position }) {
    const { play, settings } = this.#table;
    if (position.key !== this.#key || (position.toMove && !play.isTimeUp)) this.#close();
    byId("result").hidden = !this.#key;
    byId("auto-restart", HTMLInputElement).checked = settings.autoRestart;
    if (!this.#key) return;
    const line = position.winningLine.map(lettered);
    const values = { from: line[0], to: line[line.length - 1], n: position.moves.at(-1)?.turn ?? 0 };
    const won = t("{from} to {to}, after {n, plural, one {# turn} other {# turns}}.", values);
    setText("result-detail", line.length > 0 ? won : t("No line after {n, plural, one {# turn} other {# turns}}.", values));
    const { level = 0, isHigher } = this.#advice ?? {};
    byId("result-level").hidden = !level;
    setText("result-level", isHigher ? t("You are ready for level {level}", { level }) : t("Try level {level}", { level }));
  }

  /**
   * Counts a game that a person played alone against a level.
   * @param {Shown} shown
   */
  #record({ position, tree }) {
    const { opening, play, progress } = this.#table;
    const engine = COLORS.find((color) => play.playerOf(color).startsWith("search:"));
    if (!engine || !COLORS.some((color) => !play.isEngine(color)) || play.isAided) return undefined;
    const [level, winner] = [Number(play.playerOf(engine).split(":")[1]), tree.view.result?.[0].toLowerCase()];
    const next = progress.countGame(position.game, level, winner === "0" ? "draw" : winner === engine[0] ? "loss" : "win");
    return next === level ? undefined : { seat: opening.seatOf(engine), level: next, isHigher: next > level };
  }

  #close() {
    clearTimeout(this.#timer);
    this.#key = "";
  }

  /** @param {number} left seconds */
  #countDown(left) {
    clearTimeout(this.#timer);
    const isOn = this.#table.settings.autoRestart;
    const isBusy = isDialogOpen() || this.#table.editor.holdsEngine || document.activeElement?.matches("#command");
    const seconds = isBusy ? RESTART_SECONDS + 1 : left;
    setText("result-again", isOn && seconds > 0 && !isBusy ? t("Play again in {seconds}", { seconds }) : t("Play again"));
    if (isOn && seconds > 0) this.#timer = setTimeout(() => this.#countDown(seconds - 1), 1000);
    else if (isOn) this.#table.library.restart();
  }
}
