// Says on the board itself when it does not show a game that is going on.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, onClicks, setText } from "../ui/dom.js";
import { t } from "../language/language.js";

/** @param {Table} table */
export function connectRibbon({ editor, play, review }) {
  onClicks({ "ribbon-end": () => (review.isAside ? editor.step(() => review.rejoin) : play.togglePause()) });
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderRibbon({ drill, editor, exercise, play, review }, { position }) {
  const isBusy = editor.draft || exercise.task || drill.attacker;
  const isPaused = play.isPaused && play.isLive && play.mayPause && position.toMove;
  const kind = isBusy ? "" : review.isAside ? "aside" : isPaused ? "paused" : "";
  byId("slab").dataset.ribbon = kind;
  byId("ribbon").hidden = !kind;
  setText("ribbon-text", kind === "aside" ? t("Not the game") : t("Paused"));
  setText("ribbon-end", kind === "aside" ? t("Back to it") : t("Resume"));
}
