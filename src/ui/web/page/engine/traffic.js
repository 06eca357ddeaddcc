// The console's log of protocol traffic.

import { byId, html } from "../ui/dom.js";

const MAX_LINES = 400;
const MAX_LINE_LENGTH = 2000;

export class Traffic {
  #console = byId("console", HTMLDetailsElement);
  #log = byId("traffic");
  /** @type {{ direction: string, line: string }[]} Lines wait here while the console is shut. */
  #waiting = [];
  #frame = 0;

  constructor() {
    this.#console.ontoggle = () => {
      this.#draw();
      this.#console.scrollIntoView({ block: "nearest" });
    };
  }

  /**
   * @param {"sent" | "received"} direction
   * @param {string} line
   */
  add(direction, line) {
    this.#waiting.push({ direction, line: line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line });
    if (this.#waiting.length > MAX_LINES) this.#waiting.shift();
    if (this.#console.open && !this.#frame) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const log = this.#log;
    const isFollowing = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    this.#frame = 0;
    for (const { direction, line } of this.#waiting.splice(0)) {
      log.append(html("div", { class: line.startsWith("?") ? "refused" : direction }, line));
    }
    while (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
    if (isFollowing) log.scrollTop = log.scrollHeight;
  }
}
