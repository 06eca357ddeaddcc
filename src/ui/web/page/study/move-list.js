// Lists the turns of the current line, below what the record says of its game.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
/** @import { Tree } from "../engine/tree.js" */
import { byId, html, setText } from "../ui/dom.js";
import { told } from "../language/language.js";
import { resultText } from "../ui/wording.js";

export class MoveList {
  #list = byId("moves");
  /** @type {Tree | undefined} */
  #drawn;

  /** @param {Table} table */
  constructor({ editor }) {
    this.#list.onclick = ({ target }) => target instanceof HTMLButtonElement && editor.step(() => Number(target.value));
  }

  /** @param {Shown} shown */
  render({ tree }) {
    if (tree === this.#drawn || byId("play-pane").hidden) return;
    this.#drawn = tree;
    const list = this.#list;
    const hadFocus = list.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const turns = [];
    tree.line.forEach(({ id, color, move, mark = "" }, index) => {
      if (!color || !move) return;
      if (turns.at(-1)?.className !== color) {
        turns.push(html("li", { class: color }, html("span", {}, `${turns.length + 1}`), html("i", { class: `chip ${color}` })));
      }
      const isCurrent = index === tree.at;
      // One stop for the Tab key, however long the game.
      const attributes = { value: id, "aria-current": `${isCurrent}`, tabindex: isCurrent || (tree.at === 0 && index === 1) ? 0 : -1 };
      turns.at(-1)?.append(html("button", { ...attributes, class: index > tree.at ? `later ${mark}` : mark }, told(move)));
    });
    list.replaceChildren(...turns);
    const current = list.querySelector("[aria-current=true]");
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
    if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
    const { event, date, result, about } = tree.view;
    setText("notes", [[event, date, resultText(result)].filter(Boolean).join(" · "), about].filter(Boolean).join("\n"));
  }
}
