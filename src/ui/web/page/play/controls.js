// Connects the buttons and lists of play and of the menu, and the console's command line.

/** @import { Table } from "../table.js" */
/** @import { Tree } from "../engine/tree.js" */
import { byId, html, onChoice, onClicks, onQueuedClicks, setText } from "../ui/dom.js";
import { LANGUAGE, LANGUAGES } from "../language/language.js";
import { hasColumnI } from "../ui/lettering.js";
import { copyLink } from "../storage/link.js";
import { NewGameDialog } from "./new-game.js";
import { savePicture } from "../board/picture.js";
import { COLORS } from "../engine/position.js";
import { ROOT } from "../engine/tree.js";

/** @param {Table} table */
export function connectControls(table) {
  const { editor, play } = table;
  const chooser = new NewGameDialog(table);
  const isDark = () => (table.settings.theme ? table.settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  /** @type {(target: (tree: Tree) => number | undefined) => () => void} */
  const step = (target) => () => editor.step(target);
  onClicks({
    new: () => chooser.open(),
    link: () => copyLink(table),
    picture: () => savePicture(table),
    numbers: () => table.configure({ numbers: !table.settings.numbers }),
    columns: () => table.configure({ columns: hasColumnI() ? "gtp" : "with-i" }),
    sound: () => table.configure({ sound: !table.settings.sound }),
    theme: () => table.configure({ theme: isDark() ? "light" : "dark" }),
    "show-keys": () => byId("keys", HTMLDialogElement).showModal(),
    hint: () => play.suggest(),
    pass: () => play.place("pass"),
    analyse: () => table.configure({ analysis: !table.settings.analysis }),
    pause: () => play.togglePause(),
    swap: () => play.swapSides(),
  });
  onQueuedClicks({
    undo: () => play.undo(),
    first: step(() => ROOT),
    back: step((tree) => tree.current.parent ?? undefined),
    forward: step((tree) => tree.line[tree.at + 1]?.id),
    last: step((tree) => tree.line.at(-1)?.id),
    "branch-before": step((tree) => tree.branch(-1)?.id),
    "branch-after": step((tree) => tree.branch(1)?.id),
  });
  onChoice("panes", (pane) => table.configure({ pane }));
  byId("menu").onclick = ({ target }) => void (target instanceof HTMLButtonElement && byId("menu").hidePopover());
  connectLists(table);
  connectCommandLine(table);
}

/** @param {Table} table */
function connectLists(table) {
  for (const list of document.querySelectorAll("select.players")) list.append(byId("players", HTMLTemplateElement).content.cloneNode(true));
  for (const color of COLORS) {
    const list = byId(`${color}-player`, HTMLSelectElement);
    list.onchange = () => table.play.seat(color, list.value);
  }
  const time = byId("move-time", HTMLSelectElement);
  time.onchange = () => table.configure({ moveTime: time.value });
  const language = byId("language", HTMLSelectElement);
  language.append(...Object.entries(LANGUAGES).map(([tag, name]) => html("option", { value: tag, lang: tag }, name)));
  language.value = LANGUAGE;
  language.onchange = () => {
    table.configure({ language: language.value });
    table.request(async () => location.reload());
  };
}

/** @param {Table} table */
function connectCommandLine(table) {
  const input = byId("command", HTMLInputElement);
  // In the log, the page's own traffic would soon bury the reply.
  const show = (/** @type {string} */ reply) => {
    setText("answer", reply);
    byId("answer").scrollIntoView({ block: "nearest" });
  };
  byId("command-form").onsubmit = (event) => {
    event.preventDefault();
    // The page numbers its commands itself.
    const command = input.value.replace(/^\s*\d+\s/, "").trim();
    input.value = "";
    if (command) table.request(() => obey(table, command, show), (refusal) => show(`? ${refusal}`));
  };
}

/**
 * Sends a command that a person typed, and follows whatever it does to the board or the tree.
 * @param {Table} table
 * @param {string} command
 * @param {(reply: string) => void} show
 */
async function obey({ game, gtp, library, play, queue }, command, show) {
  const before = await gtp.ask("printsgf");
  game.forgetUpload();
  show(`= ${await queue.think(command)}`);
  if ((await gtp.ask("printsgf")) === before && !command.startsWith("tree_")) return;
  const isNew = command.startsWith("tree_") ? /^tree_(new|open)/.test(command) : (await gtp.ask("tree_adopt")) === "new";
  await game.capture([]);
  if (isNew) await library.begin({});
  play.setLive(true);
}
