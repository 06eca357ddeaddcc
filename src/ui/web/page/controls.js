// Connects buttons, lists, files and shortcut keys to the table.

/** @import { Table } from "./table.js" */
import { NewGameDialog } from "./dialogs.js";
import { byId, html, setText } from "./dom.js";
import { COLORS } from "./position.js";

/** @param {Table} table */
export function connectControls(table) {
  connectButtons(table);
  connectLists(table);
  connectFiles(table);
  connectCommandLine(table);
  connectShortcuts();
}

/** @param {Table} table */
function connectButtons(table) {
  const chooser = new NewGameDialog(table);
  const isDark = () => (table.settings.theme ? table.settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  /** @type {Record<string, () => void>} */
  const actions = {
    new: () => chooser.open(),
    open: () => byId("file").click(),
    save: () => table.game.position && download(`${table.game.position.game.replace(/\W/g, "-")}.sgf`, table.game.sgf),
    sound: () => table.configure({ sound: !table.settings.sound }),
    theme: () => table.configure({ theme: isDark() ? "light" : "dark" }),
    undo: () => table.undo(),
    hint: () => table.suggest(),
    pass: () => table.place("pass"),
    analyse: () => table.configure({ analysis: !table.settings.analysis }),
    pause: () => (table.game.isAtEnd ? table.configure({ paused: !table.settings.paused }) : table.playOn()),
    first: () => table.step(() => 0),
    back: () => table.step((shown) => shown - 1),
    forward: () => table.step((shown) => shown + 1),
    last: () => table.step(() => Infinity),
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).onclick = () => byId(id).ariaDisabled !== "true" && action();
  }
}

/** @param {Table} table */
function connectLists(table) {
  for (const color of COLORS) {
    const list = byId(`${color}-player`, HTMLSelectElement);
    list.append(byId("players", HTMLTemplateElement).content.cloneNode(true));
    list.onchange = () => table.configure({ [color]: list.value });
  }
  const time = byId("move-time", HTMLSelectElement);
  time.onchange = () => table.configure({ moveTime: time.value });
  byId("moves").onclick = ({ target }) => {
    if (target instanceof HTMLButtonElement) table.step(() => Number(target.dataset.count));
  };
}

/** @param {Table} table */
function connectFiles(table) {
  const picker = byId("file", HTMLInputElement);
  picker.onchange = () => {
    if (picker.files?.[0]) table.open(picker.files[0]);
    // Otherwise choosing the same file again would be no change.
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    table.open(file);
  });
}

/**
 * @param {string} name
 * @param {string} sgf
 */
function download(name, sgf) {
  const href = URL.createObjectURL(new Blob([sgf, "\n"], { type: "application/x-go-sgf" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Table} table */
function connectCommandLine(table) {
  const input = byId("command", HTMLInputElement);
  byId("command-form").onsubmit = (event) => {
    event.preventDefault();
    // The page numbers its commands itself.
    const command = input.value.replace(/^\s*\d+\s/, "").trim();
    input.value = "";
    if (!command) return;
    // In the log, the page's own traffic would soon bury the reply.
    table.command(command, (reply) => {
      setText("answer", reply);
      byId("answer").scrollIntoView({ block: "nearest" });
    });
  };
}

/** A button's `aria-keyshortcuts` is the one list of its keys. */
function connectShortcuts() {
  const buttons = [...document.querySelectorAll("button")];
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("#command, select, #chooser, #traffic");
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    const key = event.key.toLowerCase();
    const button = buttons.find((button) => button.getAttribute("aria-keyshortcuts")?.toLowerCase().split(" ").includes(key));
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}
