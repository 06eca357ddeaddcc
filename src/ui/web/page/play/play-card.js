// Shows the title, the status, the players, the engine's reason and the state of the buttons.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, enable, setText, showChoice } from "../ui/dom.js";
import { t, told } from "../language/language.js";
import { hasColumnI, lettered } from "../ui/lettering.js";
import { COLORS, opponent } from "../engine/position.js";
import { resultText, sideName, statusText } from "../ui/wording.js";

/**
 * Selects a value, even one from a flag that the list lacks.
 * @param {string} id
 * @param {string} value
 */
export function selectValue(id, value, label = value) {
  const list = byId(id, HTMLSelectElement);
  if (list.value === value) return;
  if (![...list.options].some((option) => option.value === value)) list.add(new Option(label, value));
  list.value = value;
}

/** @param {string} player as in the settings */
export const playerName = (player) => [...byId("black-player", HTMLSelectElement).options].find(({ value }) => value === player)?.text ?? player;

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderPlay(table, shown) {
  const { play, settings, editor } = table;
  const { position, tree } = shown;
  const status = editor.draft ? t("Setting up") : (play.isTimeUp && resultText(tree.view.result)) || openingStatus(table, shown) || statusText(position);
  document.title = `${status} · inarow`;
  document.documentElement.dataset.theme = settings.theme;
  setText("title", told(tree.view.title));
  setText("size", `${position.width} × ${position.height}`);
  setText("status", status);
  setText("activity", activity(table, shown));
  byId("activity").classList.toggle("busy", play.isEngineTurn || table.activity !== "");
  setText("remark", editor.draft ? "" : remark(shown));
  for (const color of COLORS) {
    setText(`${color}-name`, tree.view[color] || sideName(position, color));
    byId(`${color}-seat`).classList.toggle("active", color === (play.actor ?? position.winner));
    selectValue(`${color}-player`, play.playerOf(color));
  }
  selectValue("move-time", settings.moveTime, t("{seconds} s", { seconds: settings.moveTime }));
  const reason = play.hint?.reason ?? play.reason?.text ?? "";
  setText("reason-label", play.hint ? t("Hint") : t("The engine"));
  setText("reason", told(reason));
  byId("reason-box").hidden = !reason || editor.draft !== undefined;
  showChoice("panes", settings.pane);
  for (const pane of ["play", "study", "review", "explore", "puzzles"]) byId(`${pane}-pane`).hidden = pane !== settings.pane;
  renderButtons(table, shown);
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function activity({ outage, activity, exercise, play, review }, { tree }) {
  if (outage) return t("Offline");
  if (activity || play.isEngineTurn) return activity || t("Thinking");
  if (review.progress) return t("Reviewing");
  if (tree.at + 1 < tree.line.length) return t("Move {move} of {moves}", { move: tree.turns[tree.at], moves: tree.turns[tree.turns.length - 1] });
  return play.actor && play.isEngine(play.actor) && !play.isTimeUp && !exercise.task ? t("Paused") : "";
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function openingStatus({ opening, play }, { position }) {
  return opening.isUnderWay && play.actor ? t("Opening: {side} to choose", { side: sideName(position, play.actor) }) : "";
}

/**
 * What the stones alone do not show.
 * @param {Shown} shown
 */
function remark({ position, tree }) {
  const { toMove, lastTurn } = position;
  if (tree.view.foul) return t("Black's {point} is a foul ({foul}).", { point: lettered(lastTurn[0]), foul: told(tree.view.foul) });
  if (position.moves.at(-1)?.vertex !== "pass") return "";
  if (!toMove) return t("Both sides passed.");
  const sides = { side: sideName(position, opponent(toMove)), other: sideName(position, toMove) };
  return tree.view.pass_draws ? t("{side} passed. If {other} passes too, the game is a draw.", sides) : t("{side} passed.", sides);
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function renderButtons({ drill, editor, exercise, outage, play, settings }, { position, tree }) {
  const isFree = !outage && !editor.draft;
  const [hasPast, hasFuture] = [tree.current.parent !== null, tree.at + 1 < tree.line.length];
  enable({
    undo: isFree && (exercise.isWaiting ? exercise.stones.length > 0 : play.undoTarget !== undefined),
    hint: isFree && play.isOpen,
    pass: isFree && play.isOpen,
    pause: isFree && position.toMove && !drill.attacker && play.mayPause,
    swap: isFree && settings.black !== settings.white,
    first: isFree && hasPast,
    back: isFree && hasPast,
    forward: isFree && hasFuture,
    last: isFree && hasFuture,
    "branch-before": isFree && tree.branch(-1),
    "branch-after": isFree && tree.branch(1),
    link: isFree,
  });
  byId("pass").hidden = !position.mayPass;
  setText("pass", tree.view.pass_draws ? t("Pass: draw") : t("Pass"));
  setText("pause", play.isLive && !play.isTimeUp && !exercise.task ? (play.isPaused ? t("Resume") : t("Pause")) : t("Play on"));
  byId("analyse").ariaPressed = `${settings.analysis}`;
  byId("columns").ariaPressed = `${hasColumnI()}`;
  byId("sound").ariaPressed = `${settings.sound}`;
  byId("numbers").ariaPressed = `${settings.numbers}`;
}
