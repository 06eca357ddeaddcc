// Shows the title, the status, the players, the engine's reason and the state of the buttons.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, enable, setText, showChoice } from "../ui/dom.js";
import { COLORS, opponent } from "../engine/position.js";
import { sideName, statusText } from "../ui/wording.js";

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

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderPlay(table, shown) {
  const { play, settings, editor } = table;
  const { position, tree } = shown;
  const status = editor.draft ? "Setting up" : openingStatus(table, shown) || statusText(position);
  document.title = `${status} · inarow`;
  document.documentElement.dataset.theme = settings.theme;
  setText("title", tree.view.title);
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
  selectValue("move-time", settings.moveTime, `${settings.moveTime} s`);
  const reason = play.hint?.reason ?? play.reason?.text ?? "";
  setText("reason-label", play.hint ? "Hint" : "The engine");
  setText("reason", reason);
  byId("reason-box").hidden = !reason || editor.draft !== undefined;
  showChoice("panes", settings.pane);
  for (const pane of ["play", "study", "review", "explore"]) byId(`${pane}-pane`).hidden = pane !== settings.pane;
  renderButtons(table, shown);
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function activity({ outage, activity, play, review }, { tree }) {
  if (outage) return "Offline";
  if (activity || play.isEngineTurn) return activity || "Thinking";
  if (review.progress) return "Reviewing";
  const count = (/** @type {number} */ end) => tree.line.slice(0, end).filter((node) => node.move).length;
  if (tree.at + 1 < tree.line.length) return `Move ${count(tree.at + 1)} of ${count(Infinity)}`;
  return play.actor && play.isEngine(play.actor) ? "Paused" : "";
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function openingStatus({ opening, play }, { position }) {
  return opening.isUnderWay && play.actor ? `Opening: ${sideName(position, play.actor)} to choose` : "";
}

/**
 * What the stones alone do not show.
 * @param {Shown} shown
 */
function remark({ position, tree }) {
  const { toMove, lastTurn } = position;
  if (tree.view.foul) return `Black's ${lastTurn[0]} is a foul (${tree.view.foul}).`;
  if (position.moves.at(-1)?.vertex !== "pass") return "";
  if (!toMove) return "Both sides passed.";
  const draws = tree.view.pass_draws ? ` If ${sideName(position, toMove)} passes too, the game is a draw.` : "";
  return `${sideName(position, opponent(toMove))} passed.${draws}`;
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
function renderButtons({ drill, editor, outage, play, settings }, { position, tree }) {
  const isFree = !outage && !editor.draft;
  const [hasPast, hasFuture] = [tree.current.parent !== null, tree.at + 1 < tree.line.length];
  enable({
    undo: isFree && play.undoTarget !== undefined,
    hint: isFree && play.isOpen,
    pass: isFree && play.isOpen,
    pause: isFree && position.toMove && !drill.attacker && COLORS.some((color) => play.isEngine(color)),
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
  setText("pass", tree.view.pass_draws ? "Pass: draw" : "Pass");
  setText("pause", play.isLive ? (play.isPaused ? "Resume" : "Pause") : "Play on");
  byId("analyse").ariaPressed = `${settings.analysis}`;
  byId("sound").ariaPressed = `${settings.sound}`;
  byId("numbers").ariaPressed = `${settings.numbers}`;
}
