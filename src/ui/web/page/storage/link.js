// Links that hold a position: `#v=1&sgf=` and the moves that lead to it, as SGF in base64url.

/** @import { Table } from "../table.js" */
import { encodeText, fromBase64 } from "../engine/base64.js";
import { t } from "../language/language.js";
import { byId } from "../ui/dom.js";

const VERSION = "1";

/** @param {Table} table */
export function copyLink(table) {
  table.request(async () => {
    const sgf = encodeText(await table.gtp.ask("printsgf"));
    const link = `${location.origin}${location.pathname}#v=${VERSION}&sgf=${sgf.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
    const field = byId("link-text", HTMLInputElement);
    field.value = link;
    const offer = () => {
      byId("linker", HTMLDialogElement).showModal();
      field.select();
    };
    // Not awaited, since the browser may first ask for leave. Without HTTPS there is no clipboard.
    (navigator.clipboard?.writeText(link) ?? Promise.reject()).then(() => table.warn(t("A link to this position has been copied.")), offer);
  });
}

/**
 * The record in a link, or `undefined` if the text is no such link.
 * @param {string} text
 * @returns {Blob | string | undefined} a string says what is wrong with it
 */
function readLink(text) {
  const fields = new URLSearchParams(text.trim().match(/^https?:\/\/[^#\s]*#(\S*)$/)?.[1]);
  const sgf = fields.get("sgf");
  if (sgf === null) return undefined;
  if (fields.get("v") !== VERSION) return t("This link needs a newer inarow.");
  try {
    return new Blob([fromBase64(sgf.replaceAll("-", "+").replaceAll("_", "/"))]);
  } catch {
    return t("This link is damaged.");
  }
}

/**
 * Opens the position of a link, by default the page's address.
 * @param {Table} table
 * @returns {boolean} whether it was a link
 */
export function followLink(table, text = location.href) {
  const record = readLink(text);
  if (record === undefined) return false;
  // A reload must go on with the game, and not open the link again.
  if (text === location.href && !table.outage) history.replaceState(null, "", location.pathname);
  if (typeof record === "string") table.warn(record);
  else table.library.open(record, t("the link"));
  return true;
}
