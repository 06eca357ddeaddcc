// "Find the win": the engine proves a forced win, and then answers any defence.

/** @import { Candidate } from "./analysis.js" */
/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { readCandidates } from "./analysis.js";
import { COLORS, opponent } from "../engine/position.js";
import { proofText, sideName } from "../ui/wording.js";

const SECONDS = 15;
/** With a node limit a stream ends at its proof. This one is never reached first. */
const NODES = 1e12;

export class Drill {
  /** @type {Color | undefined} The side that wins, which the engine plays meanwhile. */
  attacker;
  isSearching = false;
  #finding = { key: "", text: "" };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    this.attacker = undefined;
  }

  /** What is going on, or what was found for the position shown. */
  get message() {
    const position = this.#table.game.shown?.position;
    if (!position) return "";
    if (this.isSearching) return `Looking for a forced win, for up to ${SECONDS} seconds…`;
    if (!this.attacker) return this.#finding.key === position.key ? this.#finding.text : "";
    const [attacker, defender] = [this.attacker, opponent(this.attacker)].map((color) => sideName(position, color));
    return `${attacker} has a forced win. Try any defence for ${defender}, and Undo to try another.`;
  }

  /** Starts, or stops. */
  toggle() {
    const table = this.#table;
    if (this.attacker || this.isSearching) {
      this.reset();
      table.play.setLive(false);
      return table.wake();
    }
    table.request(async () => {
      this.isSearching = true;
      const best = await this.#search().finally(() => (this.isSearching = false));
      if (table.queue.isWanted) return;
      this.attacker = winner(best);
      if (this.attacker) table.play.setLive(true);
      else this.#giveUp(best);
    });
  }

  /** The attacker's next stone, if it still wins. */
  async answer() {
    const best = await this.#search();
    const position = this.#table.game.shown?.position;
    if (this.#table.queue.isWanted || !position) return undefined;
    if (best?.proof && winner(best) === this.attacker) {
      return { vertex: best.vertex, reason: `With ${best.vertex}, ${proofText(position, best.proof)}.` };
    }
    this.#giveUp(best);
    return undefined;
  }

  async #search() {
    const { game, gtp, queue } = this.#table;
    const color = game.shown?.position.toMove;
    if (!color) return undefined;
    /** @type {Candidate[]} */
    let candidates = [];
    const timer = setTimeout(() => gtp.interrupt(), SECONDS * 1000);
    const search = queue.think(`kata-analyze ${color} interval 50 nodes ${NODES}`, (line) => (candidates = readCandidates(line, color)));
    await search.finally(() => clearTimeout(timer));
    return candidates.at(0);
  }

  /** @param {Candidate | undefined} best */
  #giveUp(best) {
    const text = best?.proof === "draw" ? "Neither side can force a win." : `No forced win was found in ${SECONDS} seconds.`;
    this.#finding = { key: this.#table.game.shown?.position.key ?? "", text };
    this.#table.play.setLive(false);
    this.reset();
  }
}

/** @param {Candidate | undefined} candidate */
const winner = (candidate) => COLORS.find((color) => candidate?.proof?.startsWith(color));
