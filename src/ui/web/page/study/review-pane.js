// Shows a review: its progress, the graph of the win rate, and the mistakes.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
/** @import { TreeNode } from "../engine/tree.js" */
import { byId, enable, html, onClicks, onQueuedClicks, setText, svg } from "../ui/dom.js";

/** The graph's drawing area, as in index.html. */
const [WIDTH, HEIGHT] = [300, 100];
/** What the graph and the list were last drawn for. */
let drawn = "";

/** @param {Table} table */
export function connectReview({ editor, review }) {
  onClicks({ review: () => review.toggle() });
  onQueuedClicks({
    "mistake-before": () => editor.step(() => review.mistake(-1)?.id),
    "mistake-after": () => editor.step(() => review.mistake(1)?.id),
    better: () => editor.step((tree) => tree.current.better),
  });
  const graph = byId("graph", SVGSVGElement);
  graph.onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM()?.inverse());
    const share = Math.max(0, Math.min(1, x / WIDTH));
    editor.step(() => review.line[Math.round(share * (review.line.length - 1))]?.id);
  };
  byId("mistakes").onclick = ({ target }) => target instanceof HTMLButtonElement && editor.step(() => Number(target.value));
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderReview({ editor, outage, review }, { tree }) {
  const { line, at, progress } = review;
  const isFree = !outage && !editor.draft;
  const isRated = line.some((node) => node.winrate !== undefined);
  enable({
    review: isFree,
    "mistake-before": isFree && review.mistake(-1),
    "mistake-after": isFree && review.mistake(1),
    better: isFree && tree.current.better !== undefined,
  });
  setText("review", progress ? "Cancel" : isRated ? "Review again" : "Review this game");
  const bar = byId("progress", HTMLProgressElement);
  bar.hidden = !progress;
  if (progress) [bar.max, bar.value] = [progress.total, progress.total - progress.left];
  byId("findings").hidden = !isRated;
  const outcome = isRated ? extent(line) : "The engine judges each turn, and shows what was better.";
  setText("review-status", progress ? `${progress.total - progress.left} of ${progress.total} turns judged, from the last one back.` : outcome);
  const x = (/** @type {number} */ index) => (WIDTH * index) / Math.max(1, line.length - 1);
  byId("graph-cursor", SVGPathElement).setAttribute("d", `M${x(at)} 0V${HEIGHT}`);
  const content = isRated ? JSON.stringify(line.map(({ id, winrate, mark }) => [id, winrate, mark])) : "";
  if (content !== drawn) drawFindings(line, x);
  drawn = content;
  for (const button of byId("mistakes").querySelectorAll("button")) button.ariaCurrent = `${Number(button.value) === tree.current.id}`;
}

/**
 * How much of the line has been judged, and whether that is free of mistakes.
 * @param {TreeNode[]} line
 */
function extent(line) {
  const moves = line.filter((node) => node.move);
  const isRated = (/** @type {TreeNode} */ node) => node.winrate !== undefined;
  const [rated, last] = [moves.findIndex(isRated), moves.findLastIndex(isRated) + 1];
  // A turn's last stone holds its review.
  const first = moves.findLastIndex((node, index) => index < rated && node.color !== moves[rated].color) + 2;
  const hasMarks = line.some((node) => node.mark);
  if (first === 1 && last === moves.length) return hasMarks ? "" : "No mistake was found.";
  const part = first === last ? `move ${last} has` : `moves ${first} to ${last} have`;
  return `Only ${part} been judged, of ${moves.length}${hasMarks ? "" : ", with no mark so far"}.`;
}

/**
 * @param {TreeNode[]} line
 * @param {(index: number) => number} x
 */
function drawFindings(line, x) {
  let count = 0;
  /** @type {string[]} The stones since the colour changed. A turn's last one holds its review. */
  let turn = [];
  const points = line.flatMap((node, index) => {
    count += node.move ? 1 : 0;
    turn = node.move ? [...(node.color === line[index - 1]?.color ? turn : []), node.move] : [];
    const name = `${count - turn.length + 1}. ${turn.join(" ")}`;
    return node.winrate === undefined ? [] : [{ node, name, x: x(index), y: HEIGHT * (1 - node.winrate) }];
  });
  const curve = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const marked = points.filter(({ node }) => node.mark);
  const area = points.length > 0 ? `${points[0].x},${HEIGHT / 2} ${curve} ${points.at(-1)?.x},${HEIGHT / 2}` : "";
  byId("graph-data", SVGGElement).replaceChildren(
    svg("polygon", { points: area }),
    svg("polyline", { points: curve }),
    ...marked.map(({ node, x, y }) => svg("circle", { class: node.mark ?? "", cx: x, cy: y, r: 4 })),
  );
  const items = marked.map(({ node: { id, color, mark = "" }, name }) => {
    return html("li", { class: mark }, html("i", { class: `chip ${color}` }), html("button", { value: id }, `${name}, ${mark.replace("-", " ")}`));
  });
  byId("mistakes").replaceChildren(...items);
}
