// A GTP client that reconnects by itself. It knows framing and nothing of games.

/** @import { Channel } from "./transport.js" */
import { INTERRUPT, openChannel } from "./transport.js";

/** What the server takes in one message, less room for characters of several bytes. */
const MESSAGE_LENGTH = 124 * 1024;
const LINE_BYTES = 64 * 1024;

/** The engine's `?` reply. The command changed nothing. */
export class Refusal extends Error {}

/** The connection closed before the reply. */
export class Disconnection extends Error {}

/**
 * @typedef {object} Request
 * @property {string[]} lines the reply so far, with its status and id
 * @property {((line: string) => void) | undefined} onLine takes the lines after the first
 * @property {(text: string) => void} resolve
 * @property {(error: Error) => void} reject
 */

/**
 * @typedef {object} Listener
 * @property {() => void} opened a new engine is ready, with an empty board
 * @property {(reason: string) => void} closed
 * @property {(direction: "sent" | "received", line: string) => void} traffic
 */

export class Gtp {
  isOpen = false;
  /** @type {Channel | undefined} */
  #channel;
  /** @type {Request[]} Replies come in the order of their commands. */
  #requests = [];
  #lastId = 0;
  #unsent = "";
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  connect() {
    this.#channel = openChannel({
      opened: () => {
        this.isOpen = true;
        this.#listener.opened();
      },
      received: (lines) => lines.split("\n").slice(0, -1).forEach((line) => this.#receive(line)),
      closed: (reason, retryMs) => {
        this.isOpen = false;
        for (const request of this.#requests.splice(0)) request.reject(new Disconnection());
        this.#listener.closed(reason);
        setTimeout(() => this.connect(), retryMs);
      },
    });
  }

  /** Ends this engine. Another starts soon, if the page is still running. */
  hangUp() {
    this.#channel?.close();
  }

  /**
   * Sends one command. There is no need to wait for its reply before sending the next.
   * @param {string} command
   * @param {(line: string) => void} [onLine] takes a streamed reply line by line
   * @returns {Promise<string>} the reply's text
   */
  ask(command, onLine) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) throw new Disconnection();
      if (command.length > LINE_BYTES) throw new Refusal("that is too long: the engine takes 47 KiB of text at once");
      this.#requests.push({ lines: [], onLine, resolve, reject });
      this.#send(`${++this.#lastId} ${command}`);
    });
  }

  /**
   * Sends several commands in one round trip.
   * @param {string[]} commands
   */
  askAll(commands) {
    return Promise.all(commands.map((command) => this.ask(command)));
  }

  /** Makes any search or analysis that has been ordered answer at once. */
  interrupt() {
    if (this.#requests.length > 0) this.#send(INTERRUPT);
  }

  /**
   * Lines that are sent together share a message, and so do their replies.
   * @param {string} line
   */
  #send(line) {
    if (this.#unsent.length + line.length > MESSAGE_LENGTH) this.#flush();
    if (!this.#unsent) queueMicrotask(() => this.#flush());
    this.#unsent += `${line}\n`;
    this.#listener.traffic("sent", line);
  }

  #flush() {
    if (this.#unsent && this.isOpen) this.#channel?.send(this.#unsent);
    this.#unsent = "";
  }

  /** @param {string} line */
  #receive(line) {
    const [request] = this.#requests;
    if (line === "") {
      this.#requests.shift();
      const reply = request.lines.join("\n");
      const text = reply.replace(/^[=?]\d* ?/, "");
      if (reply.startsWith("=")) request.resolve(text);
      else request.reject(new Refusal(text));
      return;
    }
    this.#listener.traffic("received", line);
    if (request.onLine && request.lines.length > 0) request.onLine(line);
    else request.lines.push(line);
  }
}
