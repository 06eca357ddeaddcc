// Shows the clocks.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, setText } from "../ui/dom.js";
import { COLORS } from "../engine/position.js";
import { sideName } from "../ui/wording.js";

const TICK_MS = 100;
/** From here on, tenths are shown. */
const SHORT_MS = 10_000;

/** @param {number} ms */
function timeText(ms) {
  if (ms < SHORT_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

export class ClockFaces {
  #table;
  #timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Shown} shown */
  render(shown) {
    const { clock, opening } = this.#table;
    clearTimeout(this.#timer);
    byId("clocks").hidden = !clock.state;
    if (!clock.state) return;
    for (const color of COLORS) {
      const seat = opening.seatOf(color);
      const [{ ms, periods }, face] = [clock.read(seat), byId(`${color}-clock`)];
      face.ariaLabel = sideName(shown.position, color);
      face.classList.toggle("running", seat === clock.running);
      face.classList.toggle("short", ms < SHORT_MS);
      setText(`${color}-time`, timeText(ms) + (periods > 0 ? ` ×${periods}` : ""));
    }
    if (clock.running) this.#timer = setTimeout(() => this.render(shown), TICK_MS);
  }
}
