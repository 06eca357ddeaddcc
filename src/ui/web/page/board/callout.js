// A few words beside a point. A finger's owner looks there, and may have zoomed the rest of the page away.

import { byId } from "../ui/dom.js";

/** From the point's centre, and from the edge of the screen, in pixels. */
const [CLEARANCE, MARGIN] = [22, 6];

/**
 * @param {string} text or "" to hide it
 * @param {DOMPoint} [point] in the window
 */
export function showCallout(text, point) {
  const callout = byId("callout");
  callout.textContent = text;
  if (!point || !visualViewport) return;
  const { offsetLeft, offsetTop, width } = visualViewport;
  callout.style.maxWidth = `${width - 2 * MARGIN}px`;
  const [own, slab] = [callout.getBoundingClientRect(), byId("slab").getBoundingClientRect()];
  const left = Math.max(offsetLeft + MARGIN, Math.min(point.x - own.width / 2, offsetLeft + width - MARGIN - own.width));
  const above = point.y - CLEARANCE - own.height;
  callout.style.translate = `${left - slab.left}px ${(above < offsetTop + MARGIN ? point.y + CLEARANCE : above) - slab.top}px`;
}
