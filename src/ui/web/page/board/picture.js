// The board as a PNG file.

/** @import { Table } from "../table.js" */
import { byId, download } from "../ui/dom.js";
import { fileName } from "../storage/files.js";

/** Of the longer side, in pixels. */
const SIDE = 1200;
/** All that board.css sets and a picture needs. */
const STYLES = [
  ...["fill", "fill-opacity", "opacity", "paint-order", "vector-effect", "text-anchor", "dominant-baseline", "font-family", "font-weight"],
  ...["", "-width", "-opacity", "-linecap", "-linejoin", "-dasharray"].map((part) => `stroke${part}`),
];

/**
 * A copy that needs no style sheet.
 * @param {SVGSVGElement} board
 */
function standalone(board) {
  const copy = /** @type {SVGSVGElement} */ (board.cloneNode(true));
  const copies = copy.querySelectorAll(":scope > g, :scope > g *");
  board.querySelectorAll(":scope > g, :scope > g *").forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  copy.querySelector("#aim")?.remove();
  return copy;
}

/** @param {Table} table */
export async function savePicture(table) {
  const board = byId("board", SVGSVGElement);
  const { width, height } = board.viewBox.baseVal;
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width, height].map((side) => Math.round((SIDE * side) / Math.max(width, height)));
  const drawing = standalone(board);
  for (const side of /** @type {const} */ (["width", "height"])) drawing.setAttribute(side, `${canvas[side]}`);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" }));
  await image.decode();
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.drawImage(byId("wood", HTMLCanvasElement), 0, 0, canvas.width, canvas.height);
  pen.fillStyle = getComputedStyle(board).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => png && download(fileName(table, "png"), png));
}
