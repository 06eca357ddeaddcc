// The controls for editing: branches, tools, the comment, the position editor and "find the win".

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, enable, onChoice, onClicks, onQueuedClicks, setText, showChoice } from "../ui/dom.js";

export class StudyPane {
  #table;
  #comment = byId("comment", HTMLTextAreaElement);
  /** The node whose comment is in the box. */
  #node = { id: 0, epoch: -1 };
  /** Whether the box has been typed in since it was filled. */
  #isEdited = false;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    const { drill, editor, listener } = table;
    /** @type {(change: (value: any) => unknown) => (value?: any) => void} */
    const redrawing = (change) => (value) => {
      change(value);
      listener.changed();
    };
    onQueuedClicks({
      promote: () => editor.promote(),
      delete: () => editor.delete(),
      restore: () => editor.restore(),
    });
    onClicks({
      "find-win": () => drill.toggle(),
      "drill-stop": () => drill.toggle(),
      edit: () => editor.startDraft(),
      "draft-clear": redrawing(() => editor.draft?.stones.clear()),
      "draft-cancel": () => editor.dropDraft(),
      "draft-done": () => editor.applyDraft(),
    });
    onChoice("tools", redrawing((tool) => (editor.tool = tool)));
    onChoice("brushes", redrawing((brush) => editor.draft && (editor.draft.brush = brush)));
    onChoice("to-play", redrawing((color) => editor.draft && (editor.draft.toPlay = color)));
    const label = byId("label", HTMLInputElement);
    label.oninput = () => (editor.label = label.value.trim());
    this.#comment.onfocus = () => editor.setWriting(true);
    this.#comment.onblur = () => editor.setWriting(false);
    this.#comment.oninput = () => {
      this.#isEdited = true;
      editor.comment(this.#node.id, this.#comment.value);
    };
  }

  /** @param {Shown} shown */
  render({ position, tree }) {
    const { drill, editor, epoch, outage, queue, settings } = this.#table;
    const { draft } = editor;
    const isFree = !outage && !draft;
    enable({
      ...editor.may,
      "find-win": isFree && (position.toMove || drill.attacker),
      edit: isFree,
    });
    // Out of sight, a tool would make clicks on the board do something unexpected.
    if (settings.pane !== "study") editor.tool = "stone";
    showChoice("tools", editor.tool);
    byId("label").hidden = editor.tool !== "label";
    byId("draft").hidden = !draft;
    if (draft) {
      showChoice("brushes", draft.brush);
      showChoice("to-play", draft.toPlay);
    }
    const isDrilling = drill.isSearching || drill.attacker !== undefined;
    byId("find-win").ariaPressed = `${isDrilling}`;
    byId("drill").hidden = !drill.message;
    byId("drill-stop").hidden = !isDrilling;
    setText("drill-message", drill.message);

    // The box is ahead of the tree while its keys are on their way to the engine.
    const isSameNode = this.#node.id === tree.current.id && this.#node.epoch === epoch;
    if (!isSameNode || (document.activeElement !== this.#comment && !queue.isWanted)) this.#isEdited = false;
    if (!this.#isEdited && this.#comment.value !== tree.ownComment) this.#comment.value = tree.ownComment;
    this.#node = { id: tree.current.id, epoch };
    this.#comment.readOnly = !isFree;
  }
}
