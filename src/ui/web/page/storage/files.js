// Records in, by picker, drop or paste; and the game out, as SGF.

/** @import { Table } from "../table.js" */
import { byId, download, onClicks } from "../ui/dom.js";
import { t } from "../language/language.js";
import { declared } from "../ui/lettering.js";
import { followLink } from "./link.js";

/**
 * A name for a download: that of the file that was opened, or of the game.
 * @param {Table} table
 * @param {string} ending
 */
export function fileName({ game, library }, ending) {
  return `${library.file.replace(/\.\w+(\.gz)?$/, "") || game.shown?.position.game.replace(/\W/g, "-")}.${ending}`;
}

/** @param {Table} table */
export function connectFiles(table) {
  const { library } = table;
  const picker = byId("file", HTMLInputElement);
  const [paster, pasted] = [byId("paster", HTMLDialogElement), byId("pasted", HTMLTextAreaElement)];
  const openText = (/** @type {string} */ text) => followLink(table, text) || library.open(new Blob([declared(text)]), t("the text"));
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    const isForField = event.target instanceof Element && event.target.closest("textarea, input:not([type=checkbox])");
    if (!file && (!text || isForField)) return;
    event.preventDefault();
    if (file) library.open(file, file.name);
    else if (text) openText(text);
  };
  picker.onchange = () => {
    if (picker.files?.[0]) library.open(picker.files[0], picker.files[0].name);
    // Otherwise choosing the same file again would be no change.
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  onClicks({
    open: () => picker.click(),
    save: () => save(table),
    paste: () => {
      paster.showModal();
      pasted.select();
    },
    "paste-open": () => {
      paster.close();
      openText(pasted.value);
    },
  });
}

/** @param {Table} table */
function save(table) {
  const { game } = table;
  const write = () => game.sgf && download(fileName(table, "sgf"), new Blob([game.sgf], { type: "application/x-go-sgf" }));
  if (!table.outage) return table.request(() => table.during(t("Saving"), () => game.capture([])).then(write));
  if (game.sgf) write();
  else table.warn(t("Only the engine can write so large a tree. It is kept, and can be saved when the engine is back."));
}
