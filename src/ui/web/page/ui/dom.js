// Finds and builds elements. Text always goes in as text, never as markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (/** @type {Element} */ (element));
}

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Leaves equal text alone, so that a screen reader does not repeat it and a selection survives.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives buttons their actions, by id.
 * @param {Record<string, () => unknown>} actions
 */
export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) {
    byId(id).onclick = () => void (byId(id).ariaDisabled !== "true" && action());
  }
}

/**
 * As `onClicks`, for actions that see for themselves whether they apply, once the requests before
 * them are done. Until then a button's state is that of an older position, and would lose quick keys.
 * @param {Record<string, () => unknown>} actions
 */
export function onQueuedClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => void action();
}

/**
 * A button that is really disabled would drop the keyboard's focus.
 * @param {Record<string, unknown>} buttons whether each can be used, by id
 */
export function enable(buttons) {
  for (const [id, isEnabled] of Object.entries(buttons)) byId(id).ariaDisabled = `${!isEnabled}`;
}

/**
 * A row of buttons of which one is pressed. Each has its choice as its `value`.
 * @param {string} id
 * @param {(value: any) => void} choose
 */
export function onChoice(id, choose) {
  for (const button of byId(id).querySelectorAll("button")) button.onclick = () => choose(button.value);
}

/**
 * @param {string} id
 * @param {string} value
 */
export function showChoice(id, value) {
  for (const button of byId(id).querySelectorAll("button")) button.ariaPressed = `${button.value === value}`;
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
