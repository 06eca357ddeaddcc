// Puts the page together.

import { connectAnalysis, renderAnalysis } from "./analysis-card.js";
import { Board } from "./board.js";
import { connectControls } from "./controls.js";
import { setText } from "./dom.js";
import { connectFiles } from "./files.js";
import { GamesDialog } from "./games-dialog.js";
import { followLink } from "./link.js";
import { MoveList } from "./move-list.js";
import { showNotice } from "./notice.js";
import { OpeningCard } from "./opening-card.js";
import { renderPlay } from "./play-card.js";
import { askQuestion } from "./question.js";
import { Result } from "./result.js";
import { connectReview, renderReview } from "./review-pane.js";
import { connectShortcuts } from "./shortcuts.js";
import { Sound } from "./sound.js";
import { StudyPane } from "./study-pane.js";
import { Table } from "./table.js";
import { Traffic } from "./traffic.js";
import { TreeDiagram } from "./tree-diagram.js";

const sound = new Sound();
const traffic = new Traffic();
const table = new Table({
  changed,
  moved,
  listed: () => games.showFile(),
  ask: askQuestion,
  started: () => followLink(table),
  warn: showNotice,
  traffic: (direction, line) => traffic.add(direction, line),
});
const games = new GamesDialog(table);
const result = new Result(table);
const views = [new Board(table), new OpeningCard(table), new StudyPane(table), new MoveList(table), new TreeDiagram(table), result];
let frame = 0;

/** However much changes, the page is drawn once a frame. */
function changed() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    setText("outage", table.outage);
    const { shown } = table.game;
    if (!shown) return;
    document.body.classList.remove("loading");
    for (const render of [renderPlay, renderAnalysis, renderReview]) render(table, shown);
    for (const view of views) view.render(shown);
  });
}

function moved() {
  const position = table.game.shown?.position;
  if (table.settings.sound) sound.stone();
  if (!position || position.toMove) return;
  if (table.settings.sound) sound.end(position.winner !== undefined);
  if (!table.drill.attacker) result.open(position);
}

for (const connect of [connectControls, connectAnalysis, connectReview, connectFiles]) connect(table);
connectShortcuts();
addEventListener("hashchange", () => followLink(table));
table.connect(`ws://${location.host}/gtp`);
