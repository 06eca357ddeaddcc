// The empty board, and where its points are.

/** @import { Position } from "../engine/position.js" */
import { svg } from "../ui/dom.js";
import { COLUMNS, letters } from "../ui/lettering.js";
import { hasCells } from "../engine/position.js";

/** The distance between points, in the drawing's units. */
export const STEP = 100;

/** A square of the tic-tac-toe board, around a centre. */
export const cell = (x = 0, y = 0) => svg("rect", { x: x - 47, y: y - 47, width: 94, height: 94, rx: 9 });

export class Grid {
  /** @param {Position} position */
  constructor(position) {
    this.width = position.width;
    this.height = position.height;
    this.stars = position.stars;
    this.hasCells = hasCells(position);
    /** Cells are large, so what is drawn on them is smaller in proportion. */
    this.markScale = this.hasCells ? 0.45 : 1;
    // Coordinates keep about the same size on the screen, however few the points.
    this.fontSize = Math.min(38, 2.1 * (Math.max(this.width, this.height) + 1));
    this.margin = STEP / 2 + this.fontSize * (this.hasCells ? 3 : 1.9);
    this.outerWidth = (this.width - 1) * STEP + 2 * this.margin;
    this.outerHeight = (this.height - 1) * STEP + 2 * this.margin;
  }

  /**
   * The vertex in a column and a row counted from 0 at the top left, if there is one.
   * @param {number} column
   * @param {number} row
   */
  vertex(column, row) {
    const isOnBoard = column >= 0 && column < this.width && row >= 0 && row < this.height;
    return isOnBoard ? `${COLUMNS[column]}${this.height - row}` : undefined;
  }

  /** @param {string} vertex */
  place(vertex) {
    return { x: COLUMNS.indexOf(vertex[0]) * STEP, y: (this.height - Number(vertex.slice(1))) * STEP };
  }

  /**
   * Centres shapes on a point.
   * @param {string} vertex
   * @param {string} kind their class
   * @param {SVGElement[]} shapes
   */
  at(vertex, kind, ...shapes) {
    const { x, y } = this.place(vertex);
    return svg("g", { class: kind, "data-vertex": vertex, transform: `translate(${x} ${y})` }, ...shapes);
  }

  draw() {
    const [right, bottom] = [(this.width - 1) * STEP, (this.height - 1) * STEP];
    const columns = Array.from({ length: this.width }, (_, i) => i * STEP);
    const rows = Array.from({ length: this.height }, (_, i) => i * STEP);
    const out = this.margin - this.fontSize * (this.hasCells ? 1.7 : 1.15);
    const labels = svg(
      "g",
      { class: "coordinates", "font-size": this.fontSize },
      ...columns.flatMap((x, i) => [-out, bottom + out].map((y) => svg("text", { x, y }, letters[i]))),
      ...rows.flatMap((y, i) => [-out, right + out].map((x) => svg("text", { x, y }, `${this.height - i}`))),
    );
    if (this.hasCells) {
      return [labels, svg("g", { class: "cell" }, ...rows.flatMap((y) => columns.map((x) => cell(x, y))))];
    }
    const d = [...columns.map((x) => `M${x} 0V${bottom}`), ...rows.map((y) => `M0 ${y}H${right}`)].join("");
    return [
      labels,
      svg("path", { class: "lines", d }),
      svg("rect", { class: "lines edge", width: right, height: bottom }),
      ...this.stars.map((vertex) => this.at(vertex, "star", svg("circle", { r: 3 + this.fontSize / 6 }))),
    ];
  }
}
