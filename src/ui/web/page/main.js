// Puts the page together.

import { connectAnalysis, renderAnalysis } from "./study/analysis-card.js";
import { Board } from "./board/board.js";
import { ClockFaces } from "./play/clock-faces.js";
import { connectControls } from "./play/controls.js";
import { connectDialogs } from "./ui/dialogs.js";
import { setText } from "./ui/dom.js";
import { ExplorerPane } from "./study/explorer-pane.js";
import { connectFiles } from "./storage/files.js";
import { GamesDialog } from "./storage/games-dialog.js";
import { followLink } from "./storage/link.js";
import { MoveList } from "./study/move-list.js";
import { showNotice } from "./ui/notice.js";
import { OpeningCard } from "./play/opening-card.js";
import { renderPlay } from "./play/play-card.js";
import { askQuestion } from "./ui/question.js";
import { Result } from "./play/result.js";
import { connectReview, renderReview } from "./study/review-pane.js";
import { connectRibbon, renderRibbon } from "./board/ribbon.js";
import { connectShortcuts } from "./ui/shortcuts.js";
import { Sound } from "./board/sound.js";
import { StudyPane } from "./study/study-pane.js";
import { Table } from "./table.js";
import { Traffic } from "./engine/traffic.js";
import { connectTraining, renderTraining } from "./train/train-card.js";
import { TreeDiagram } from "./study/tree-diagram.js";

const sound = new Sound();
const traffic = new Traffic();
const table = new Table({
  changed,
  moved,
  flagged: ended,
  refused: (vertex, cause) => board.refuse(vertex, cause),
  listed: () => games.showFile(),
  ask: askQuestion,
  started: () => followLink(table),
  warn: showNotice,
  traffic: (direction, line) => traffic.add(direction, line),
});
const games = new GamesDialog(table);
const result = new Result(table);
const board = new Board(table);
const views = [board, new ClockFaces(table), new OpeningCard(table), new StudyPane(table), new ExplorerPane(table), new MoveList(table), new TreeDiagram(table), result];
let frame = 0;

/** However much changes, the page is drawn once a frame. */
function changed() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    setText("outage", table.outage);
    const { shown } = table.game;
    if (!shown) return;
    document.body.classList.remove("loading");
    for (const render of [renderPlay, renderAnalysis, renderReview, renderRibbon, renderTraining]) render(table, shown);
    for (const view of views) view.render(shown);
  });
}

function moved() {
  if (table.settings.sound) sound.stone();
  if (!table.game.shown?.position.toMove) ended();
}

function ended() {
  const { shown } = table.game;
  if (!shown) return;
  if (table.settings.sound) sound.end(shown.tree.view.result !== "0");
  if (!table.drill.attacker && !table.exercise.task) result.open(shown);
}

for (const connect of [connectControls, connectAnalysis, connectReview, connectFiles, connectRibbon, connectTraining]) connect(table);
connectDialogs();
connectShortcuts();
addEventListener("hashchange", () => followLink(table));
table.connect();
