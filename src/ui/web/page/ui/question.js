// Asks a person to pick one of a few answers.

import { byId, html, setText } from "./dom.js";

/**
 * @typedef {object} Answer
 * @property {string} text
 * @property {() => void} act
 */

/**
 * Closing the dialog picks none.
 * @param {string} title
 * @param {string} detail
 * @param {Answer[]} answers
 */
export function askQuestion(title, detail, answers) {
  const dialog = byId("question", HTMLDialogElement);
  const buttons = answers.map(({ text, act }) => {
    const button = html("button", {}, text);
    button.onclick = () => {
      dialog.close();
      act();
    };
    return button;
  });
  setText("question-title", title);
  setText("question-detail", detail);
  byId("answers").replaceChildren(...buttons);
  if (!dialog.open) dialog.showModal();
}
