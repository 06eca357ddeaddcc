// Puts the page together.

import { Board } from "./board.js";
import { connectControls } from "./controls.js";
import { Notice, ResultDialog } from "./dialogs.js";
import { setText } from "./dom.js";
import { Panel } from "./panel.js";
import { Sound } from "./sound.js";
import { Table } from "./table.js";
import { Traffic } from "./traffic.js";

const notice = new Notice();
const sound = new Sound();
const traffic = new Traffic();
const table = new Table({
  changed,
  moved,
  warn: (message) => notice.show(message),
  traffic: (direction, line) => traffic.add(direction, line),
});
const board = new Board(table);
const panel = new Panel(table);
const result = new ResultDialog(table);
let frame = 0;

/** However much changes, the page is drawn once a frame. */
function changed() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    setText("outage", table.outage);
    const { position } = table.game;
    if (!position) return;
    board.render(position);
    panel.render(position);
    result.follow(position);
    document.body.classList.remove("loading");
  });
}

function moved() {
  const { position } = table.game;
  if (table.settings.sound) sound.stone();
  if (!position || position.toMove) return;
  if (table.settings.sound) sound.end(position.winner !== undefined);
  result.open(position);
}

connectControls(table);
table.connect(`ws://${location.host}/gtp`);
