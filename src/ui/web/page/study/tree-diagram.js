// Draws the tree: moves run to the right, and variations hang below.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
/** @import { Tree, TreeNode } from "../engine/tree.js" */
import { byId, svg } from "../ui/dom.js";
import { lettered } from "../ui/lettering.js";

/** The distance between nodes, in pixels. */
const STEP = 34;

/** @typedef {{ node: TreeNode, column: number, row: number, parent: Place | undefined, shown: number }} Place */

/**
 * Gives each run of first children the highest row in which it fits.
 * @param {TreeNode[]} nodes depth first
 * @returns {Place[]}
 */
function layOut(nodes) {
  /** @type {Map<number | null, Place>} */
  const places = new Map();
  /** @type {number[]} The first free row of each column. */
  const free = [];
  for (let start = 0, end = 1; start < nodes.length; start = end++) {
    while (nodes[end]?.parent === nodes[end - 1].id) end++;
    const fork = places.get(nodes[start].parent);
    const first = fork ? fork.column + 1 : 0;
    const row = Math.max(fork ? fork.row + 1 : 0, ...free.slice(first, first + end - start));
    nodes.slice(start, end).forEach((node, index) => {
      const parent = places.get(node.parent);
      if (parent) parent.shown++;
      places.set(node.id, { node, column: first + index, row, parent, shown: 0 });
      free[first + index] = row + 1;
    });
  }
  return [...places.values()];
}

/** @param {number} index */
const centre = (index) => (index + 0.5) * STEP + 2;

/** @param {Place} place */
function edge({ column, row, parent }) {
  if (!parent) return "";
  return `M${centre(parent.column)} ${centre(parent.row)}H${centre(column - 0.5)}V${centre(row)}H${centre(column)}`;
}

export class TreeDiagram {
  #frame = byId("tree");
  #drawing = byId("tree-drawing", SVGSVGElement);
  /** @type {Tree | undefined} */
  #tree;
  /** @type {Place[]} */
  #places = [];

  /** @param {Table} table */
  constructor({ editor }) {
    this.#frame.onscroll = () => this.#drawNodes();
    this.#drawing.onclick = ({ target }) => {
      const id = target instanceof Element ? target.closest("[data-node]")?.getAttribute("data-node") : null;
      if (id) editor.step(() => Number(id));
    };
    new ResizeObserver(() => this.#drawNodes()).observe(this.#frame);
  }

  /** @param {Shown} shown */
  render({ tree }) {
    if (tree === this.#tree || byId("study-pane").hidden) return;
    const { nodes } = tree.view;
    const line = new Set(tree.view.line);
    // In a tree too large to come whole, deep branches would push the near ones out of sight.
    const isWhole = nodes.reduce((sum, node) => sum + node.children, 1) === nodes.length;
    const places = (this.#places = layOut(nodes.filter(({ id, parent }) => isWhole || line.has(id) || line.has(parent ?? id))));
    this.#tree = tree;
    this.#drawing.setAttribute("width", `${centre(Math.max(...places.map((place) => place.column)) + 1)}`);
    this.#drawing.setAttribute("height", `${centre(Math.max(...places.map((place) => place.row)) + 0.6)}`);
    byId("tree-edges", SVGPathElement).setAttribute("d", places.map(edge).join(""));
    byId("tree-line", SVGPathElement).setAttribute("d", places.filter(({ node }) => line.has(node.id)).map(edge).join(""));
    const current = places.find(({ node }) => node === tree.current);
    if (current) this.#frame.scrollTo(centre(current.column) - this.#frame.clientWidth / 2, centre(current.row) - this.#frame.clientHeight / 2);
    this.#drawNodes();
  }

  /** Only those in sight. */
  #drawNodes() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#frame;
    /** @type {(index: number, start: number, length: number) => boolean} */
    const isIn = (index, start, length) => centre(index) > start - STEP && centre(index) < start + length + STEP;
    const inSight = this.#places.filter(({ column, row }) => isIn(column, scrollLeft, clientWidth) && isIn(row, scrollTop, clientHeight));
    const shapes = inSight.map(({ node, column, row, shown }) => {
      const kinds = [node.color ?? "blank", node.mark ?? "", node === this.#tree?.current ? "current" : ""];
      return svg(
        "g",
        { class: kinds.join(" "), "data-node": node.id, transform: `translate(${centre(column)} ${centre(row)})` },
        ...(node.children > shown ? [svg("path", { class: "more", d: "M7 15.5h.1m3.4 0h.1m-7.1 0h.1" })] : []),
        svg("circle", { r: node.move ? 13 : 8 }),
        svg("text", {}, node.move === "pass" ? "–" : lettered(node.move ?? "")),
        ...(node.noted ? [svg("circle", { class: "noted", cx: 10, cy: -10, r: 4 })] : []),
      );
    });
    byId("tree-nodes", SVGGElement).replaceChildren(...shapes);
  }
}
