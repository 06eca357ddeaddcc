// Draws the position, and turns clicks, taps and keys into vertices.

/** @import { Shown } from "../engine/game.js" */
/** @import { Color, Position } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { showCallout } from "./callout.js";
import { byId, setText, svg } from "../ui/dom.js";
import { Grid, STEP } from "./grid.js";
import { t } from "../language/language.js";
import { lettered, letters } from "../ui/lettering.js";
import { marks } from "./marks.js";
import { paintWood } from "./wood.js";
import { sideName } from "../ui/wording.js";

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
  /** The position that the callout is about. */
  #calledOut = "";

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    paintWood(byId("wood", HTMLCanvasElement));
    const element = this.#element;
    element.onpointerdown = (event) => (this.#isTouch = event.pointerType === "touch");
    element.onpointermove = (event) => event.pointerType !== "touch" && this.#aimAt(this.#vertexAt(event));
    element.onpointerleave = (event) => event.pointerType !== "touch" && this.#aimAt(undefined);
    element.onclick = (event) => this.#click(event);
    // Without the focus, the arrow keys go on stepping through the game after a click.
    element.onmousedown = (event) => {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    };
    element.onkeydown = (event) => this.#press(event);
    element.onfocus = () => element.matches(":focus-visible") && this.#moveCursor(0, 0);
    element.onblur = () => this.#isTouch || this.#aimAt(undefined);
  }

  /** @param {Shown} shown */
  render(shown) {
    const { position } = shown;
    const grid = this.#fit(position);
    if (position.key !== this.#calledOut) showCallout("");
    const { pending } = this.#table.play;
    const stones = new Map(this.#table.editor.draft?.stones ?? position.stones);
    for (const vertex of [...this.#table.exercise.stones, pending]) if (vertex && vertex !== "pass" && position.toMove) stones.set(vertex, position.toMove);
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
    byId("marks", SVGGElement).replaceChildren(...marks(grid, this.#table, shown));
    this.#drawAim();
  }

  /**
   * @param {string} vertex or "pass"
   * @param {string} cause
   */
  refuse(vertex, cause) {
    if (this.#isTouch && vertex !== "pass") this.#callOut(vertex, cause);
    else this.#table.warn(cause);
  }

  /**
   * @param {string} vertex
   * @param {string} text
   */
  #callOut(vertex, text) {
    this.#calledOut = this.#table.game.shown?.position.key ?? "";
    showCallout(text, DOMPoint.fromPoint(this.#grid?.place(vertex)).matrixTransform(this.#element.getScreenCTM() ?? undefined));
  }

  /** @param {string | undefined} vertex */
  #isForbidden(vertex) {
    const position = this.#table.game.shown?.position;
    return position?.toMove === "black" && position.forbidden.includes(vertex ?? "");
  }

  /**
   * Redraws the empty board if the game or size has changed.
   * @param {Position} position
   */
  #fit(position) {
    const name = `${position.game} ${position.width} ${position.height} ${letters}`;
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
    showCallout("");
    if (isFiddly && vertex !== this.#aim && !this.#isForbidden(vertex)) {
      if (vertex) this.#callOut(vertex, t("{point}: tap again", { point: lettered(vertex) }));
      return this.#aimAt(vertex);
    }
    if (this.#isTouch) this.#aimAt(undefined);
    if (vertex) this.#table.editor.use(vertex);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROWS[event.key];
    const places = event.key === "Enter" || event.key === " ";
    if ((!arrow && !places) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (places && this.#aim) this.#table.editor.use(this.#aim);
    else this.#moveCursor(...(arrow ?? [0, 0]));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #moveCursor(right, down) {
    const [grid, position] = [this.#grid, this.#table.game.shown?.position];
    if (!grid || !position) return;
    const from = this.#aim && grid.place(this.#aim);
    const vertex = from
      ? grid.vertex(from.x / STEP + right, from.y / STEP + down)
      : grid.vertex(grid.width >> 1, grid.height >> 1);
    if (!vertex) return;
    this.#aimAt(vertex);
    const color = (this.#table.editor.draft ?? position).stones.get(vertex);
    setText("spoken", `${lettered(vertex)}, ${color ? sideName(position, color) : t("empty")}`);
  }

  /** @param {string | undefined} vertex */
  #aimAt(vertex) {
    if (vertex === this.#aim) return;
    this.#aim = vertex;
    this.#drawAim();
  }

  /** Of the stone that a click would place, if that is certain. */
  #nextColor() {
    return this.#table.opening.points.length === 0 && this.#table.game.shown?.position.toMove;
  }

  #drawAim() {
    const [grid, vertex, { editor, game, play }] = [this.#grid, this.#aim, this.#table];
    const { draft, tool } = editor;
    const [isPlaying, { isOpen }] = [!draft && tool === "stone", play];
    const color = isPlaying ? isOpen && this.#nextColor() : draft?.brush !== "erase" && draft?.brush;
    const shapes = [];
    if (grid && vertex) {
      const isFree = vertex !== play.pending && !(draft ?? game.shown?.position)?.stones.has(vertex);
      if (color && isFree) shapes.push(grid.at(vertex, `ghost ${color}`, piece(grid, color)));
      shapes.push(grid.at(vertex, "cursor", svg("rect", { x: -49, y: -49, width: 98, height: 98, rx: 11 })));
    }
    this.#element.classList.toggle("open", !isPlaying || isOpen);
    this.#element.classList.toggle("marking", !isPlaying);
    byId("aim", SVGGElement).replaceChildren(...shapes);
  }
}

/**
 * @param {Grid} grid
 * @param {Color} color
 */
function piece(grid, color) {
  return svg("use", { href: `#${color}-${grid.hasCells ? "sign" : "stone"}` });
}
