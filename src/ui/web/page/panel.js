// Shows all that is beside the board: players, status, reasons, analysis and moves.

/** @import { Candidate } from "./analysis.js" */
/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */
/** @import { Table } from "./table.js" */
import { byId, html, setText } from "./dom.js";
import { COLORS, sideName, statusText } from "./position.js";

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * Selects a value, even one from a flag that the list lacks.
 * @param {string} id
 * @param {string} value
 * @param {string} label
 */
function select(id, value, label) {
  const list = byId(id, HTMLSelectElement);
  if (list.value === value) return;
  if (![...list.options].some((option) => option.value === value)) list.add(new Option(label, value));
  list.value = value;
}

export class Panel {
  #table;
  /** @type {Position | undefined} The one that the move list was last drawn for. */
  #listed;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Position} position */
  render(position) {
    const { game, settings, hint, isThinking, isEngineTurn } = this.#table;
    document.title = `${statusText(position)} · inarow`;
    setText("title", position.title);
    setText("size", `${position.width} × ${position.height}`);
    setText("status", statusText(position));
    setText("activity", this.#activity(position));
    byId("activity").classList.toggle("busy", isThinking || isEngineTurn);
    for (const color of COLORS) {
      setText(`${color}-name`, game.info[color] || sideName(position, color));
      byId(`${color}-seat`).classList.toggle("active", color === (position.toMove ?? position.winner));
      select(`${color}-player`, settings[color], settings[color]);
    }
    select("move-time", settings.moveTime, `${settings.moveTime} s`);
    const reason = hint ? explained(hint.points, hint.reason) : latestReason(game);
    setText("reason-label", hint ? "Hint" : "The engine's reason");
    setText("reason", reason);
    byId("reason-card").hidden = !reason;
    this.#renderButtons(position);
    this.#renderAnalysis(position);
    if (position !== this.#listed) renderRecord(game);
    this.#listed = position;
  }

  /** @param {Position} position */
  #activity(position) {
    const table = this.#table;
    if (table.outage) return "Offline";
    if (table.isThinking || table.isEngineTurn) return "Thinking";
    if (!table.game.isAtEnd) return `Move ${table.game.shown} of ${table.game.moves.length}`;
    return position.toMove && table.settings.paused && COLORS.some((color) => table.isEngine(color)) ? "Paused" : "";
  }

  /** @param {Position} position */
  #renderButtons(position) {
    const table = this.#table;
    const { game, settings, isOpen } = table;
    const enabled = {
      undo: table.undoTarget >= 0,
      hint: isOpen,
      pass: isOpen,
      pause: position.toMove !== undefined && (!game.isAtEnd || COLORS.some((color) => table.isEngine(color))),
      first: game.shown > 0,
      back: game.shown > 0,
      forward: !game.isAtEnd,
      last: !game.isAtEnd,
    };
    // A button that is really disabled would drop the keyboard's focus.
    for (const [id, isEnabled] of Object.entries(enabled)) byId(id).ariaDisabled = `${!isEnabled || table.outage !== ""}`;
    byId("pass").hidden = !position.mayPass;
    setText("pause", game.isAtEnd ? (settings.paused ? "Resume" : "Pause") : "Play on");
    byId("analyse").ariaPressed = `${settings.analysis}`;
    byId("sound").ariaPressed = `${settings.sound}`;
    byId("auto-restart", HTMLInputElement).checked = settings.autoRestart;
    document.documentElement.dataset.theme = settings.theme;
  }

  /** @param {Position} position */
  #renderAnalysis(position) {
    const { settings, candidates, threats } = this.#table;
    byId("analysis").hidden = !settings.analysis || !position.toMove;
    if (!settings.analysis) return;
    const best = candidates.at(0);
    // Between positions the bar keeps its length, so that it does not flicker.
    byId("analysis").classList.toggle("stale", !best);
    if (best) {
      const black = position.toMove === "black" ? best.winRate : 1 - best.winRate;
      byId("rate-bar").style.setProperty("--black", `${black}`);
      setText("black-rate", `${sideName(position, "black")} ${percent(black)}`);
      setText("white-rate", `${percent(1 - black)} ${sideName(position, "white")}`);
    }
    const visits = candidates.reduce((sum, candidate) => sum + candidate.visits, 0);
    setText("verdict", best ? proofText(position, best) || `${visits.toLocaleString("en")} lines` : "");
    const rows = candidates.slice(0, 3).map(({ vertex, winRate, line }) => {
      return html("li", {}, html("b", {}, vertex), html("span", {}, percent(winRate)), html("span", {}, line.slice(1).join(" ")));
    });
    byId("candidates").replaceChildren(...rows);
    const warnings = threats.map(({ color, count }) => `${sideName(position, color)} has ${counted(count, "threat")}.`);
    setText("threats", warnings.join(" ") || "No threats.");
  }
}

/**
 * @param {Position} position
 * @param {Candidate} candidate
 */
function proofText(position, { proof }) {
  if (!proof) return "";
  const [name, turns] = proof.split(":");
  const winner = COLORS.find((color) => color === name);
  return winner ? `${sideName(position, winner)} wins in ${counted(Number(turns), "turn")}` : "Proved a draw";
}

/**
 * Names the stones, unless the reason does.
 * @param {string[]} stones
 * @param {string} reason
 */
function explained(stones, reason) {
  return stones.every((vertex) => reason.includes(vertex)) ? reason : `${stones.join(" ")}: ${reason}`;
}

/**
 * The reason for the engine's turn, if that was the last or the one before.
 * @param {Game} game
 */
function latestReason({ moves, shown, reasons }) {
  const recent = moves.slice(0, shown).map((move, i) => ({ ...move, reason: reasons[i] }));
  const latest = recent.findLast((move) => move.reason && move.turn >= moves[shown - 1].turn - 1);
  if (!latest) return "";
  const stones = recent.filter((move) => move.turn === latest.turn).map((move) => move.vertex);
  return explained(stones, latest.reason);
}

/** @param {Game} game */
function renderRecord({ moves, shown, info }) {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  /** @type {HTMLElement[]} */
  const turns = [];
  moves.forEach(({ color, vertex, turn }, i) => {
    turns[turn - 1] ??= html("li", { class: color }, html("span", {}, `${turn}`), html("i", { class: `chip ${color}` }));
    const isCurrent = i + 1 === shown;
    // One stop for the Tab key, however long the game.
    const attributes = { "data-count": i + 1, "aria-current": `${isCurrent}`, tabindex: isCurrent ? 0 : -1 };
    turns[turn - 1].append(html("button", { ...attributes, class: i < shown ? "" : "later" }, vertex));
  });
  list.replaceChildren(...turns);
  const current = list.querySelector("[aria-current=true]");
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
  const heading = [info.event, info.date, info.result && `Result ${info.result}`].filter(Boolean).join(" · ");
  setText("notes", [heading, info.comment].filter(Boolean).join("\n"));
}
