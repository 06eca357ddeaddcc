// The puzzles' pane, and the box beside the board that leads through an exercise.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { byId, enable, onClicks, setText } from "../ui/dom.js";
import { t } from "../language/language.js";
import { selectValue } from "../play/play-card.js";

/** @param {Table} table */
export function connectTraining({ exercise, listener, puzzles, retry }) {
  const [set, grade] = ["puzzle-set", "puzzle-grade"].map((id) => byId(id, HTMLSelectElement));
  const picker = byId("puzzle-file", HTMLInputElement);
  set.onchange = grade.onchange = () => {
    [puzzles.set, puzzles.grade] = [set.value, Number(grade.value)];
    puzzles.next();
  };
  picker.onchange = () => {
    if (picker.files?.[0]) puzzles.openFile(picker.files[0]);
    picker.value = "";
  };
  onClicks({
    "puzzle-start": () => {
      puzzles.set = set.value;
      puzzles.next();
    },
    "puzzle-open": () => picker.click(),
    retry: () => retry.start(),
    "exercise-next": () => exercise.task?.next(),
    "exercise-stop": () => (exercise.reset(), listener.changed()),
  });
}

/** What the box last said. */
let said = "";

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderTraining({ exercise, outage, progress, puzzles, settings }, { position }) {
  const { task, message, tone } = exercise;
  byId("exercise").hidden = !task;
  byId("exercise").dataset.tone = tone;
  setText("exercise-message", message);
  // On a phone, an exercise is started far below the board.
  if (message && message !== said && byId("stage").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
  said = message;
  if (settings.pane !== "puzzles") return;
  const set = byId("puzzle-set", HTMLSelectElement);
  if (puzzles.set) selectValue("puzzle-set", puzzles.set, t("Your file"));
  else if ([...set.options].some(({ value }) => value === position.game)) set.value = position.game;
  selectValue("puzzle-grade", `${puzzles.grade}`);
  enable({ "puzzle-start": !outage, "puzzle-open": !outage });
  const [{ chosen }, { puzzles: results }] = [puzzles, progress.results];
  const count = (/** @type {(id: string) => unknown} */ test) => chosen?.filter(({ id }) => test(id)).length ?? 0;
  const counts = { solved: count((id) => results[id] === null), all: count(Boolean), failed: count((id) => results[id]) };
  setText("puzzle-count", chosen ? t("Solved: {solved} of {all}. To come back: {failed}.", counts) : "");
}
