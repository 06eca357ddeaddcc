// Keys. A button's `aria-keyshortcuts` is the one list of its keys, and its `title` says what they do.

import { byId, html } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const KEY_CAPS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

/** @param {Element} button */
const keysOf = (button) => button.getAttribute("aria-keyshortcuts")?.split(" ") ?? [];

/**
 * Whether the focused element needs this key for itself.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  // A list keeps the keys that move through it, and gives up its search by letter.
  if (target.closest("select")) return key.length > 1;
  return target.closest("textarea, input:not([type=checkbox]), #traffic") !== null;
}

export function connectShortcuts() {
  const buttons = [...document.querySelectorAll("button")].filter((button) => keysOf(button).length > 0);
  for (const button of buttons) {
    const caps = keysOf(button).map((key) => KEY_CAPS[key] ?? key);
    byId("key-list").append(html("dt", {}, ...caps.map((cap) => html("kbd", {}, cap))), html("dd", {}, button.title));
    button.title += ` (${caps[0]})`;
  }
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.key === "Escape" && event.target === byId("comment")) return byId("comment").blur();
    const key = event.key.toLowerCase();
    const button = buttons.find((button) => keysOf(button).some((own) => own.toLowerCase() === key));
    if (!button || isTaken(event)) return;
    event.preventDefault();
    button.click();
  });
}
