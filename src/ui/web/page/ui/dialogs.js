// What all dialogs share.

/** The second click of a double one comes this soon, and this near. */
const [DOUBLE_MS, DOUBLE_PIXELS] = [500, 24];

export const isDialogOpen = () => document.querySelector("dialog[open], :popover-open") !== null;

export function connectDialogs() {
  for (const button of document.querySelectorAll("dialog .close")) button.addEventListener("click", () => button.closest("dialog")?.close());
  /** @type {{ first: MouseEvent, cover: Element } | undefined} */
  let latest;
  // The first click closes a dialog or the menu, and the second must not reach what lay under it.
  const guard = (/** @type {MouseEvent} */ event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.detail === 0) return;
    if (latest && !latest.cover.contains(target)) {
      const { timeStamp, clientX, clientY } = latest.first;
      if (event.timeStamp - timeStamp < DOUBLE_MS && Math.hypot(event.clientX - clientX, event.clientY - clientY) < DOUBLE_PIXELS) {
        event.preventDefault();
        return event.stopPropagation();
      }
    }
    const cover = target.closest("dialog, [popover]");
    latest = cover ? { first: event, cover } : undefined;
  };
  addEventListener("click", guard, { capture: true });
}
