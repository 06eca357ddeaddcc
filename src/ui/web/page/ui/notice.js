// Messages that show over the page for a while.

import { byId, html } from "./dom.js";

const MOST = 3;

/** @param {string} message */
export function showNotice(message) {
  const list = byId("notice");
  const notice = html("p", {}, message.replace(/^\p{Ll}/u, (first) => first.toUpperCase()));
  const others = [...list.children].filter((old) => old.textContent !== notice.textContent);
  list.replaceChildren(...others.slice(1 - MOST), notice);
  // Long enough to read it.
  setTimeout(() => notice.remove(), 4000 + 50 * message.length);
}
