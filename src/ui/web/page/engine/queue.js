// Shares the one engine. People's requests wait in a queue and run one at a time. While it is
// empty the engine does idle work, such as playing or analysing, and a new request interrupts that.

/** @import { Gtp } from "./gtp.js" */
import { Disconnection, Refusal } from "./gtp.js";
import { told } from "../language/language.js";

/**
 * @typedef {object} Job
 * @property {() => Promise<unknown>} run
 * @property {(cause: string) => void} [failed] takes a refusal in the page's language, in place of a warning
 */

/**
 * @typedef {object} Owner
 * @property {() => Job | undefined} idleJob
 * @property {() => Promise<unknown>} recover puts the engine back after a job that was refused half way
 * @property {() => void} finished a job has ended, well or not
 * @property {() => void} changed
 * @property {(message: string) => void} warn
 */

export class Queue {
  isThinking = false;
  /** @type {Job[]} */
  #waiting = [];
  #isWorking = false;
  #gtp;
  #owner;

  /**
   * @param {Gtp} gtp
   * @param {Owner} owner
   */
  constructor(gtp, owner) {
    this.#gtp = gtp;
    this.#owner = owner;
  }

  /** Whether a request is waiting for the running job to end. */
  get isWanted() {
    return this.#waiting.length > 0;
  }

  /** @param {Job} job */
  add(job) {
    this.#waiting.push(job);
    this.#gtp.interrupt();
    if (!this.#isWorking) this.#work();
  }

  /**
   * Orders a search, which ends at once if a request is already waiting.
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   */
  think(command, onLine) {
    const reply = this.#gtp.ask(command, onLine);
    if (this.isWanted) this.#gtp.interrupt();
    this.isThinking = true;
    this.#owner.changed();
    return reply.finally(() => (this.isThinking = false));
  }

  async #work() {
    this.#isWorking = true;
    for (let job; (job = this.#waiting.shift() ?? this.#owner.idleJob()); ) {
      try {
        await this.#attempt(job);
      } catch (error) {
        if (!(error instanceof Disconnection)) {
          // Idle work that kept failing would never let the page draw.
          job.failed?.(`${error}`);
          reportError(error);
        }
      }
      this.#owner.finished();
    }
    this.#isWorking = false;
  }

  /** @param {Job} job */
  async #attempt({ run, failed }) {
    try {
      await run();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      (failed ?? this.#owner.warn)(told(error.message.replace("cannot load file: ", "")));
      await this.#owner.recover();
    }
  }
}
