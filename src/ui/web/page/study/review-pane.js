// Shows a review: its progress, the graph of the win rate, and the mistakes.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
/** @import { TreeNode } from "../engine/tree.js" */
import { byId, enable, html, onClicks, onQueuedClicks, setText, svg } from "../ui/dom.js";
import { t, told } from "../language/language.js";
import { letters } from "../ui/lettering.js";
import { turnNumbers } from "../engine/position.js";
import { markText, movesText } from "../ui/wording.js";

/** The graph's drawing area, as in index.html. */
const [WIDTH, HEIGHT] = [300, 100];
/** A click this near a dot, in the graph's units, means that dot. */
const REACH = 16;
/** What the graph and the list were last drawn for. */
let drawn = "";
/** The latest on the reviewed line. It stays while the better line for that turn is shown. */
let verdict = { node: -1, mark: "", remark: "" };

/** @param {Table} table */
export function connectReview({ editor, review }) {
  onClicks({ review: () => review.toggle() });
  onQueuedClicks({
    "mistake-before": () => editor.step(() => review.mistake(-1)?.id),
    "mistake-after": () => editor.step(() => review.mistake(1)?.id),
    better: () => editor.step((tree) => tree.current.better),
  });
  const graph = byId("graph", SVGSVGElement);
  const goTo = (/** @type {() => number | undefined} */ target) => {
    editor.step(target);
    // On a phone the board and the verdict are far above.
    if (byId("stage").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
  };
  graph.onclick = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM()?.inverse());
    const distance = (/** @type {SVGCircleElement} */ { cx, cy }) => Math.hypot(cx.baseVal.value - x, cy.baseVal.value - y);
    const [dot] = [...graph.querySelectorAll("circle")].filter((one) => distance(one) < REACH).sort((a, b) => distance(a) - distance(b));
    const share = Math.max(0, Math.min(1, x / WIDTH));
    goTo(() => (dot ? Number(dot.dataset.node) : review.line[Math.round(share * (review.line.length - 1))]?.id));
  };
  byId("mistakes").onclick = ({ target }) => target instanceof HTMLButtonElement && goTo(() => Number(target.value));
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderReview({ editor, exercise, outage, review, settings }, { tree }) {
  const { line, at, progress } = review;
  const isFree = !outage && !editor.draft;
  const isRated = line.some((node) => node.winrate !== undefined);
  enable({
    review: isFree,
    "mistake-before": isFree && review.mistake(-1),
    "mistake-after": isFree && review.mistake(1),
    retry: isFree && !progress && line.some((node) => node.mark),
    better: isFree && tree.current.better !== undefined,
  });
  setText("review", progress ? t("Cancel") : isRated ? t("Review again") : t("Review this game"));
  const isStudied = !editor.draft && !exercise.task;
  if (!review.isAside || verdict.node !== review.rejoin) verdict = { node: tree.current.id, mark: tree.current.mark ?? "", remark: tree.view.remark };
  byId("judgement").className = verdict.mark;
  byId("judgement").hidden = !isStudied || !isRated;
  setText("judgement", told(verdict.remark.replace("inarow: ", "")));
  byId("mistake-steps").hidden = !isStudied || !isRated || settings.pane !== "review";
  const bar = byId("progress", HTMLProgressElement);
  bar.hidden = !progress;
  if (progress) [bar.max, bar.value] = [progress.total, progress.total - progress.left];
  byId("findings").hidden = !isRated;
  const outcome = isRated ? extent(line) : t("The engine judges each turn, and shows what was better.");
  setText("review-status", progress ? t("{done} of {total} turns judged, from the last one back.", { done: bar.value, total: bar.max }) : outcome);
  const x = (/** @type {number} */ index) => (WIDTH * index) / Math.max(1, line.length - 1);
  byId("graph-cursor", SVGPathElement).setAttribute("d", `M${x(at)} 0V${HEIGHT}`);
  const content = isRated ? letters + JSON.stringify(line.map(({ id, winrate, mark }) => [id, winrate, mark])) : "";
  if (content !== drawn) drawFindings(line, x);
  drawn = content;
  for (const button of byId("mistakes").querySelectorAll("button")) button.ariaCurrent = `${Number(button.value) === tree.current.id}`;
}

/**
 * How much of the line has been judged, and whether that is free of mistakes.
 * @param {TreeNode[]} line
 */
function extent(line) {
  const turns = turnNumbers(line);
  const rated = turns.filter((turn, index) => turn > 0 && line[index].winrate !== undefined);
  const part = { first: rated[0], last: rated[rated.length - 1], all: turns[turns.length - 1] };
  if (part.first === 1 && part.last === part.all) return line.some((node) => node.mark) ? "" : t("No mistake was found.");
  return part.first === part.last ? t("Only move {last} has been judged, of {all}.", part) : t("Only moves {first} to {last} have been judged, of {all}.", part);
}

/**
 * @param {TreeNode[]} line
 * @param {(index: number) => number} x
 */
function drawFindings(line, x) {
  const turns = turnNumbers(line);
  /** @type {string[]} The stones since the colour changed. A turn's last one holds its review. */
  let turn = [];
  const points = line.flatMap((node, index) => {
    turn = node.move ? [...(node.color === line[index - 1]?.color ? turn : []), node.move] : [];
    const name = `${turns[index]}. ${movesText(turn)}`;
    return node.winrate === undefined ? [] : [{ node, name, x: x(index), y: HEIGHT * (1 - node.winrate) }];
  });
  const curve = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const marked = points.filter(({ node }) => node.mark);
  const area = points.length > 0 ? `${points[0].x},${HEIGHT / 2} ${curve} ${points.at(-1)?.x},${HEIGHT / 2}` : "";
  byId("graph-data", SVGGElement).replaceChildren(
    svg("polygon", { points: area }),
    svg("polyline", { points: curve }),
    ...marked.map(({ node, x, y }) => svg("circle", { class: node.mark ?? "", cx: x, cy: y, r: 5, "data-node": node.id })),
  );
  const items = marked.map(({ node: { id, color, mark = "" }, name }) => {
    return html("li", { class: mark }, html("i", { class: `chip ${color}` }), html("button", { value: id }, `${name}, ${markText(mark)}`));
  });
  byId("mistakes").replaceChildren(...items);
}
