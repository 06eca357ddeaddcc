// All that is drawn over the stones.

/** @import { Shown } from "../engine/game.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Color, Position } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { svg } from "../ui/dom.js";
import { cell } from "./grid.js";
import { LANGUAGE } from "../language/language.js";
import { lettered } from "../ui/lettering.js";
import { COLORS, turnNumbers } from "../engine/position.js";
import { percent } from "../ui/wording.js";

const MOST_EXPLORED = 24;
/** @type {Record<string, string>} */
const SHAPES = {
  triangle: "M0-29 26 17H-26z",
  square: "M-21-21H21V21H-21z",
  circle: "M-24 0a24 24 0 1 0 48 0a24 24 0 1 0-48 0",
  cross: "M-20-20 20 20M20-20-20 20",
};

/** @param {Grid} grid */
const ring = (grid, r = 44) => (grid.hasCells ? cell() : svg("circle", { r }));

/**
 * Text that fits a point, however long it is.
 * @param {Grid} grid
 * @param {string} text
 */
function caption(grid, text) {
  const letters = [...text].slice(0, 6);
  const size = [56, 46, 36, 29, 24, 21][letters.length - 1] ?? 56;
  return svg("text", { "font-size": size * grid.markScale }, letters.join(""));
}

/**
 * @param {Grid} grid
 * @param {Table} table
 * @param {Shown} shown
 */
export function marks(grid, table, shown) {
  const { analysis, editor, exercise, play, settings } = table;
  if (editor.draft) return [];
  if (play.pending) return positionMarks(grid, shown.position, settings.numbers);
  if (exercise.isWaiting) {
    const wrong = exercise.wrong.map((vertex) => grid.at(vertex, "wrong", svg("path", { d: SHAPES.cross, transform: `scale(${grid.markScale})` })));
    return [...positionMarks(grid, shown.position, settings.numbers), ...wrong, ...analysisMarks(grid, table), ...adviceMarks(grid, table, shown, false)];
  }
  const pointed = settings.analysis ? analysis.findings.candidates[analysis.findings.pointed ?? -1] : undefined;
  return [
    ...positionMarks(grid, shown.position, settings.numbers),
    ...openingMarks(grid, table, shown),
    ...asideMarks(grid, table),
    ...(pointed ? expectedLine(grid, pointed.line) : [...explorerMarks(grid, table), ...treeMarks(grid, shown), ...analysisMarks(grid, table), ...adviceMarks(grid, table, shown, true)]),
  ];
}

/**
 * The last turn, move numbers, the winning line and the forbidden points.
 * @param {Grid} grid
 * @param {Position} position
 * @param {boolean} isNumbered
 */
function positionMarks(grid, { lastTurn, winningLine, forbidden, toMove, stones, moves }, isNumbered) {
  const numbers = (isNumbered ? moves : []).flatMap(({ vertex, color, turn }) => {
    const kind = `number on-${color}${lastTurn.includes(vertex) ? " latest" : ""}`;
    return vertex === "pass" ? [] : [grid.at(vertex, kind, caption(grid, `${turn}`))];
  });
  if (winningLine.length > 0) {
    const [from, to] = [winningLine[0], winningLine[winningLine.length - 1]].map((vertex) => grid.place(vertex));
    const rings = winningLine.map((vertex) => grid.at(vertex, "winning", ring(grid, 47)));
    return [svg("path", { class: "winning-line", d: `M${from.x} ${from.y}L${to.x} ${to.y}` }), ...rings, ...numbers];
  }
  return [
    ...numbers,
    ...(isNumbered ? [] : lastTurn).map((vertex) => grid.at(vertex, `last ${stones.get(vertex)}`, ring(grid, 17))),
    ...(toMove === "black" ? forbidden : []).map((vertex) => grid.at(vertex, "forbidden", svg("path", { d: SHAPES.cross }))),
  ];
}

/**
 * The variations that start here, the node's labels and marks, and a review's verdict on it.
 * @param {Grid} grid
 * @param {Shown} shown
 */
function treeMarks(grid, { position, tree }) {
  const { current, view } = tree;
  /** @param {string} vertex */
  const ground = (vertex) => `on-${position.stones.get(vertex) ?? "board"}`;
  const next = current.children > 1 ? tree.childrenOf(current.id) : [];
  const stones = next.flatMap((node) => (node.move && node.move !== "pass" ? [{ ...node, move: node.move }] : []));
  const scale = `scale(${grid.markScale})`;
  return [
    ...stones.map(({ id, move, color }) => {
      return grid.at(move, `variation ${color}${id === tree.line[tree.at + 1]?.id ? " next" : ""}`, svg("circle", { r: 19 * grid.markScale }));
    }),
    ...(current.mark ? position.lastTurn : []).map((vertex) => grid.at(vertex, `judged ${current.mark}`, ring(grid, 47))),
    ...tree.betterTurn.filter((vertex) => vertex !== "pass").map((vertex) => grid.at(vertex, "better", ring(grid))),
    ...Object.entries(view.marks).map(([vertex, shape]) => {
      return grid.at(vertex, `shape ${shape} ${ground(vertex)}`, svg("path", { d: SHAPES[shape] ?? SHAPES.circle, transform: scale }));
    }),
    ...Object.entries(view.labels).map(([vertex, text]) => {
      return grid.at(vertex, `label ${ground(vertex)}`, svg("circle", { r: 38 * grid.markScale }), caption(grid, text));
    }),
  ];
}

/**
 * The stones that were not in the reviewed game.
 * @param {Grid} grid
 * @param {Table} table
 */
function asideMarks(grid, { review }) {
  return expectedLine(grid, review.aside.flatMap(({ move, color }) => (move && color && move !== "pass" ? [{ vertex: move, color }] : [])));
}

/**
 * The fifth moves on offer, or the points that a person has chosen so far.
 * @param {Grid} grid
 * @param {Table} table
 * @param {Shown} shown
 */
function openingMarks(grid, { opening }, { position, tree }) {
  const { choices, offers } = tree.view.opening;
  const alternates = !choices.some(({ kind }) => kind === "offer" || kind === "pick");
  const colorAt = (/** @type {number} */ index) => COLORS[alternates ? (position.stones.size + index) % 2 : 0];
  return expectedLine(grid, [...offers, ...opening.points].map((vertex, index) => ({ vertex, color: colorAt(index) })), (index) => index + 1);
}

/**
 * The database's next stones, each with its games or else its win rate.
 * @param {Grid} grid
 * @param {Table} table
 */
function explorerMarks(grid, { explorer }) {
  const moves = explorer.explored?.moves.filter(({ move, is_mirror }) => move !== "pass" && !is_mirror) ?? [];
  const side = 76 * grid.markScale;
  return moves.slice(0, MOST_EXPLORED).map(({ move, games, winrate, proof }) => {
    const text = games ? games.toLocaleString(LANGUAGE, { notation: "compact" }) : winrate === null ? "" : percent(winrate);
    const tile = svg("rect", { x: -side / 2 - 6, y: -side / 2, width: side + 12, height: side, rx: side / 6 });
    return grid.at(move, `known${proof ? " proved" : ""}`, tile, caption(grid, text));
  });
}

/**
 * Threats, candidates and barred points.
 * @param {Grid} grid
 * @param {Table} table
 */
function analysisMarks(grid, { analysis, settings }) {
  if (!settings.analysis) return [];
  const { threats = [], candidates, barred } = analysis.findings;
  const scale = grid.markScale;
  const path = (/** @type {string} */ d) => svg("path", { d, transform: `scale(${scale})` });
  return [
    ...threats.flatMap(({ color, points }) => points.map((vertex) => grid.at(vertex, `threat ${color}`, path("M0-30 30 0 0 30-30 0z")))),
    ...candidates.flatMap(({ turn }, rank) => {
      const d = turn.map((vertex) => grid.place(vertex)).map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${y}`);
      return turn.length > 1 ? [svg("path", { class: rank === 0 ? "pairing best" : "pairing", d: d.join("") })] : [];
    }),
    ...candidates.flatMap(({ turn, winRate }, rank) => {
      // A point shows the best turn that uses it.
      const own = turn.filter((vertex) => !candidates.slice(0, rank).some((better) => better.turn.includes(vertex)));
      const label = () => svg("text", { "font-size": 38 * scale }, `${Math.round(winRate * 100)}`);
      return own.map((vertex) => grid.at(vertex, rank === 0 ? "candidate best" : "candidate", svg("circle", { r: 42 * scale }), label()));
    }),
    ...[...barred].map((vertex) => grid.at(vertex, "barred", path(`${SHAPES.circle}M-17 17 17-17`))),
  ];
}

/**
 * The hint, and the points that the reason on show speaks of.
 * @param {Grid} grid
 * @param {Table} table
 * @param {Shown} shown
 * @param {boolean} hasReason
 */
function adviceMarks(grid, { play: { hint, reason } }, { position }, hasReason) {
  const hinted = hint?.points.filter((vertex) => vertex !== "pass") ?? [];
  const text = hint?.reason ?? (hasReason && reason?.isLatest ? reason.text : "");
  const named = [...new Set(text.match(/\b[A-HJ-Z]\d\d?\b/g))].filter((vertex) => !hinted.includes(vertex));
  return [
    ...hinted.map((vertex) => grid.at(vertex, "hint", ring(grid))),
    ...named.map((vertex) => grid.at(vertex, "mention", ...(position.stones.has(vertex) ? [ring(grid, 50)] : [ring(grid, 40), caption(grid, lettered(vertex))]))),
  ];
}

/**
 * @param {Grid} grid
 * @param {{ vertex: string, color: Color }[]} line
 * @param {(index: number) => number} numberOf by default, each stone has its turn's
 */
function expectedLine(grid, line, numberOf = (index) => turnNumbers(line)[index]) {
  return line.map(({ vertex, color }, index) => {
    return grid.at(vertex, `expected on-${color}`, svg("circle", { r: 42 * grid.markScale }), caption(grid, `${numberOf(index)}`));
  });
}
