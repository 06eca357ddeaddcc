// Shows the choices that an opening rule gives, as buttons.

/** @import { Shown } from "../engine/game.js" */
/** @import { Choice } from "./opening.js" */
/** @import { Table } from "../table.js" */
import { byId, html, setText } from "../ui/dom.js";
import { t, told } from "../language/language.js";
import { movesText } from "../ui/wording.js";

export class OpeningCard {
  #table;
  #number = byId("fifths", HTMLSelectElement);
  /** What the buttons were made from. They stay put, and so keep the keyboard's focus. */
  #made = "";

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Shown} shown */
  render(shown) {
    const { editor, opening, play } = this.#table;
    const { choices } = shown.tree.view.opening;
    setText("opening-remark", editor.draft ? "" : remark(shown));
    byId("opening").hidden = !opening.isUnderWay || !play.isOpen || editor.draft !== undefined;
    if (JSON.stringify(choices) !== this.#made) this.#make(choices);
    byId("opening-choices").querySelectorAll("button").forEach((button, index) => {
      const points = opening.lacks(choices[index]);
      button.ariaDisabled = `${points > 0 && points !== opening.points.length}`;
    });
    setText("opening-help", help(choices, opening.points));
  }

  /** @param {Choice[]} choices */
  #make(choices) {
    this.#made = JSON.stringify(choices);
    const buttons = choices.map((choice) => {
      const button = html("button", {}, told(choice.text));
      button.onclick = () => void (button.ariaDisabled !== "true" && this.#table.opening.confirm(choice, this.#number.value));
      return button;
    });
    byId("opening-choices").replaceChildren(...buttons);
    const most = Math.max(0, ...choices.map((choice) => choice.declare ?? 0));
    this.#number.replaceChildren(...Array.from({ length: most }, (_, index) => new Option(`${index + 1}`)));
    byId("fifths-setting").hidden = most === 0;
  }
}

/**
 * The opening's name and its latest action, until the game has moved on.
 * @param {Shown} shown
 */
function remark({ position, tree }) {
  const { name, rule, actions } = tree.view.opening;
  const last = actions.at(-1);
  const chose = { action: told(last?.action ?? "") };
  const deed = last?.player === "first" ? t("the first player chose: {action}", chose) : t("the second player chose: {action}", chose);
  const ruleName = [...byId("rule", HTMLSelectElement).options].find(({ value }) => value === rule)?.text;
  const parts = [actions.length > 0 || tree.view.opening.actor ? ruleName : "", told(name ?? ""), last?.node === tree.current.id && deed];
  return position.moves.length > 6 ? "" : parts.filter(Boolean).join(" · ");
}

/**
 * @param {Choice[]} choices
 * @param {string[]} points
 */
function help(choices, points) {
  if (points.length > 0) return t("Chosen: {points}. Click one again to take it away.", { points: movesText(points) });
  return choices.some((choice) => choice.points === 0) ? t("Swap, or click on the board to go on.") : t("Click on the board.");
}
