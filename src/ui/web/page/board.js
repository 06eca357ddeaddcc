// Draws the position, and turns clicks, taps and keys into vertices.

/** @import { Color, Position } from "./position.js" */
/** @import { Table } from "./table.js" */
import { byId, setText, svg } from "./dom.js";
import { Grid, STEP, cell } from "./grid.js";
import { sideName } from "./position.js";
import { paintWood } from "./wood.js";

/** Where points are closer than this many pixels, a finger aims first and places second. */
const FINGER = 28;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  #table;
  #element = byId("board", SVGSVGElement);
  /** @type {Grid | undefined} */
  #grid;
  #gridName = "";
  /** @type {Map<string, SVGElement>} By colour and vertex. Stones stay put, so each drops in once. */
  #stones = new Map();
  /** @type {string | undefined} The point under the mouse, the keyboard's cursor or a first tap. */
  #aim;
  #isTouch = false;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    paintWood(byId("wood", HTMLCanvasElement));
    const element = this.#element;
    element.onpointerdown = (event) => (this.#isTouch = event.pointerType === "touch");
    element.onpointermove = (event) => event.pointerType !== "touch" && this.#aimAt(this.#vertexAt(event));
    element.onpointerleave = (event) => event.pointerType !== "touch" && this.#aimAt(undefined);
    element.onclick = (event) => this.#click(event);
    element.onkeydown = (event) => this.#press(event);
    element.onfocus = () => element.matches(":focus-visible") && this.#moveCursor(0, 0);
    element.onblur = () => this.#aimAt(undefined);
  }

  /** @param {Position} position */
  render(position) {
    const grid = this.#fit(position);
    const { pending, isOpen } = this.#table;
    const stones = new Map(position.stones);
    if (pending && pending !== "pass" && position.toMove) stones.set(pending, position.toMove);
    const wanted = new Map([...stones].map(([vertex, color]) => [`${color} ${vertex}`, { vertex, color }]));
    for (const [key, stone] of this.#stones) {
      if (!wanted.has(key) && this.#stones.delete(key)) stone.remove();
    }
    for (const [key, { vertex, color }] of wanted) {
      if (this.#stones.has(key)) continue;
      const stone = grid.at(vertex, `stone ${color}`, piece(grid, color));
      this.#stones.set(key, stone);
      byId("stones", SVGGElement).append(stone);
    }
    const advice = pending ? [] : adviceMarks(grid, position, this.#table);
    byId("marks", SVGGElement).replaceChildren(...positionMarks(grid, position), ...advice);
    this.#element.classList.toggle("open", isOpen);
    this.#drawAim();
  }

  /**
   * Redraws the empty board if the game or size has changed.
   * @param {Position} position
   */
  #fit(position) {
    const name = `${position.game} ${position.width} ${position.height}`;
    if (this.#grid && name === this.#gridName) return this.#grid;
    const grid = new Grid(position);
    [this.#grid, this.#gridName, this.#aim] = [grid, name, undefined];
    this.#stones.clear();
    byId("stones", SVGGElement).replaceChildren();
    byId("grid", SVGGElement).replaceChildren(...grid.draw());
    this.#element.setAttribute("viewBox", `${-grid.margin} ${-grid.margin} ${grid.outerWidth} ${grid.outerHeight}`);
    byId("stage").style.setProperty("--ratio", `${grid.outerWidth / grid.outerHeight}`);
    document.body.classList.toggle("cells", grid.hasCells);
    return grid;
  }

  /** @param {MouseEvent} event */
  #vertexAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#element.getScreenCTM()?.inverse());
    return this.#grid?.vertex(Math.round(x / STEP), Math.round(y / STEP));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const vertex = this.#vertexAt(event);
    const isFiddly = this.#isTouch && STEP * (this.#element.getScreenCTM()?.a ?? 1) < FINGER;
    if (isFiddly && vertex !== this.#aim) return this.#aimAt(vertex);
    if (this.#isTouch) this.#aimAt(undefined);
    if (vertex) this.#table.place(vertex);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROWS[event.key];
    const places = event.key === "Enter" || event.key === " ";
    if ((!arrow && !places) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (places && this.#aim) this.#table.place(this.#aim);
    else this.#moveCursor(...(arrow ?? [0, 0]));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #moveCursor(right, down) {
    const [grid, position] = [this.#grid, this.#table.game.position];
    if (!grid || !position) return;
    const from = this.#aim && grid.place(this.#aim);
    const vertex = from
      ? grid.vertex(from.x / STEP + right, from.y / STEP + down)
      : grid.vertex(grid.width >> 1, grid.height >> 1);
    if (!vertex) return;
    this.#aimAt(vertex);
    const color = position.stones.get(vertex);
    setText("spoken", `${vertex}, ${color ? sideName(position, color) : "empty"}`);
  }

  /** @param {string | undefined} vertex */
  #aimAt(vertex) {
    if (vertex === this.#aim) return;
    this.#aim = vertex;
    this.#drawAim();
  }

  #drawAim() {
    const [grid, vertex, { isOpen, pending, game }] = [this.#grid, this.#aim, this.#table];
    const marks = [];
    if (grid && vertex) {
      const color = game.position?.toMove;
      const isFree = vertex !== pending && !game.position?.stones.has(vertex);
      if (color && isOpen && isFree) marks.push(grid.at(vertex, `ghost ${color}`, piece(grid, color)));
      marks.push(grid.at(vertex, "cursor", svg("rect", { x: -49, y: -49, width: 98, height: 98, rx: 11 })));
    }
    byId("aim", SVGGElement).replaceChildren(...marks);
  }
}

/**
 * @param {Grid} grid
 * @param {Color} color
 */
function piece(grid, color) {
  return svg("use", { href: `#${color}-${grid.hasCells ? "sign" : "stone"}` });
}

/**
 * The last turn, the winning line and the forbidden points.
 * @param {Grid} grid
 * @param {Position} position
 */
function positionMarks(grid, { lastTurn, winningLine, forbidden, toMove, stones }) {
  const dot = () => (grid.hasCells ? cell() : svg("circle", { r: 17 }));
  if (winningLine.length > 0) {
    const [from, to] = [winningLine[0], winningLine[winningLine.length - 1]].map((vertex) => grid.place(vertex));
    const rings = winningLine.map((vertex) => grid.at(vertex, "winning", grid.hasCells ? cell() : svg("circle", { r: 47 })));
    return [svg("path", { class: "winning-line", d: `M${from.x} ${from.y}L${to.x} ${to.y}` }), ...rings];
  }
  const cross = () => svg("path", { d: "M-20-20 20 20M20-20-20 20" });
  return [
    ...lastTurn.map((vertex) => grid.at(vertex, `last ${stones.get(vertex)}`, dot())),
    ...(toMove === "black" ? forbidden : []).map((vertex) => grid.at(vertex, "forbidden", cross())),
  ];
}

/**
 * Threats, candidates and the hint.
 * @param {Grid} grid
 * @param {Position} position
 * @param {Table} table
 */
function adviceMarks(grid, position, { settings, threats, candidates, hint }) {
  const scale = grid.hasCells ? 0.45 : 1;
  const marks = [];
  if (settings.analysis) {
    for (const { color, points } of threats) {
      const diamond = { d: "M0-30 30 0 0 30-30 0z", transform: `scale(${scale})` };
      marks.push(...points.map((vertex) => grid.at(vertex, `threat ${color}`, svg("path", diamond))));
    }
    candidates.forEach(({ vertex, winRate }, rank) => {
      if (vertex === "pass" || position.stones.has(vertex)) return;
      const label = svg("text", { "font-size": 38 * scale }, `${Math.round(winRate * 100)}`);
      marks.push(grid.at(vertex, rank === 0 ? "candidate best" : "candidate", svg("circle", { r: 42 * scale }), label));
    });
  }
  const hinted = hint?.points.filter((vertex) => vertex !== "pass") ?? [];
  return [...marks, ...hinted.map((vertex) => grid.at(vertex, "hint", grid.hasCells ? cell() : svg("circle", { r: 44 })))];
}
