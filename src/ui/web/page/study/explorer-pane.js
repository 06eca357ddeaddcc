// Shows the database's next moves and games, and takes its filters.

/** @import { Shown } from "../engine/game.js" */
/** @import { Position } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
/** @import { Example, Explored, Figures } from "./explorer.js" */
import { byId, html, setText } from "../ui/dom.js";
import { LANGUAGE, t, told } from "../language/language.js";
import { IS_SITE } from "../engine/transport.js";
import { joined, percent, players, proofText, resultText, sideName } from "../ui/wording.js";

/** A part of the bar that is narrower than this has no room for its figure. */
const LEGIBLE = 0.2;

/**
 * @param {Position} position
 * @param {Figures} figures
 */
function resultBar(position, { black_wins, draws, white_wins }) {
  const all = black_wins + draws + white_wins;
  if (all === 0) return "";
  const parts = Object.entries({ black: black_wins, draw: draws, white: white_wins }).map(([name, count]) => {
    const part = html("span", { class: name }, count / all < LEGIBLE ? "" : percent(count / all));
    part.style.flexGrow = `${count}`;
    return part;
  });
  const label = `${sideName(position, "black")} ${percent(black_wins / all)}, ${t("Draw")} ${percent(draws / all)}, ${sideName(position, "white")} ${percent(white_wins / all)}`;
  return html("div", { class: "results", role: "img", "aria-label": label, title: label }, ...parts);
}

/**
 * @param {Position} position
 * @param {HTMLElement | string} name
 * @param {Figures} figures
 */
function row(position, name, figures) {
  const { games, winrate, proof, claim, comment } = figures;
  const title = joined(proof && proofText(position, proof), claim && t("Another program claims: {claim}", { claim }), comment);
  const verdict = proof ? (winrate === 1 ? t("Wins") : winrate === 0 ? t("Loses") : t("Draw")) : winrate === null ? (claim ? "?" : "") : percent(winrate);
  const cells = [name, games ? games.toLocaleString(LANGUAGE) : "", resultBar(position, figures), verdict];
  return html("tr", { title, class: proof ? "proved" : "" }, ...cells.map((cell) => html("td", {}, cell)));
}

export class ExplorerPane {
  #table;
  /** @type {Explored | undefined} */
  #drawn;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    const form = byId("explorer-filter", HTMLFormElement);
    const rules = [...byId("rule", HTMLSelectElement).options].map((option) => option.cloneNode(true));
    byId("explorer-rule").append(...rules);
    byId("native-only").hidden = !IS_SITE;
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = () => form.checkValidity() && table.explorer.setFilter(/** @type {any} */ (Object.fromEntries(new FormData(form))));
  }

  /** @param {Shown} shown */
  render({ position }) {
    const { explorer, play } = this.#table;
    const { explored, isAvailable } = explorer;
    byId("explorer").hidden = !isAvailable;
    byId("no-database").hidden = isAvailable !== false;
    // The rows of the position before stay until the new ones come, so that nothing jumps.
    byId("explorer-moves", HTMLTableSectionElement).inert = !explored;
    if (!explored || explored === this.#drawn) return;
    this.#drawn = explored;
    const rows = explored.moves.filter((next) => !next.is_mirror).map((next) => {
      const line = row(position, html("button", {}, told(next.move)), next);
      line.onclick = () => play.place(next.move);
      return line;
    });
    byId("explorer-moves").replaceChildren(row(position, t("All"), explored), ...rows);
    const { proof, claim, comment } = explored;
    const isUnknown = rows.length === 0 && explored.games === 0 && explored.winrate === null;
    const notes = [proof && proofText(position, proof), claim && t("Another program claims: {claim}", { claim }), comment];
    setText("explorer-notes", notes.filter(Boolean).join("\n") || (isUnknown ? t("The database has nothing here.") : ""));
    byId("explorer-games").replaceChildren(...explored.examples.map((example) => this.#game(example)));
  }

  /** @param {Example} example */
  #game(example) {
    const detail = joined(resultText(example.result), example.event, example.date);
    const button = html("button", { class: "choice" }, html("b", {}, players(example) || t("Game {number}", { number: example.id })), detail);
    button.onclick = () => this.#table.explorer.open(example);
    return html("li", {}, button);
  }
}
