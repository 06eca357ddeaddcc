// "Find the win": the engine proves a forced win, and then answers any defence.

/** @import { Candidate } from "./analysis.js" */
/** @import { Color } from "../engine/position.js" */
/** @import { Table } from "../table.js" */
import { provedWinner, readCandidates } from "./analysis.js";
import { t } from "../language/language.js";
import { ROOT } from "../engine/tree.js";
import { opponent } from "../engine/position.js";
import { englishSide, sideName } from "../ui/wording.js";

const SECONDS = 15;
/** With a node limit a stream ends at its proof. This one is never reached first. */
const NODES = 1e12;

export class Drill {
  /** @type {Color | undefined} */
  #attacker;
  /** The node from which it wins. */
  #start = ROOT;
  isSearching = false;
  #finding = { key: "", text: "" };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    [this.#attacker, this.#finding] = [undefined, { key: "", text: "" }];
  }

  /** The side that wins, which the engine plays meanwhile. */
  get attacker() {
    return this.#table.game.shown?.tree.hasPassed(this.#start) ? this.#attacker : undefined;
  }

  /** Drops a verdict once the board has left what it was about. */
  follow() {
    if (!this.attacker && this.#finding.key !== this.#table.game.shown?.position.key) this.reset();
  }

  /** What is going on, or what was found for the position shown. */
  get message() {
    const position = this.#table.game.shown?.position;
    if (!position) return "";
    if (this.isSearching) return t("Looking for a forced win, for up to {seconds} seconds…", { seconds: SECONDS });
    if (!this.attacker) return this.#finding.key === position.key ? this.#finding.text : "";
    const [attacker, defender] = [this.attacker, opponent(this.attacker)].map((color) => sideName(position, color));
    return t("{attacker} has a forced win. Try any defence for {defender}, and Undo to try another.", { attacker, defender });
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
      table.exercise.reset();
      [this.#attacker, this.#start] = [provedWinner(best), table.game.shown?.tree.current.id ?? ROOT];
      if (this.attacker) table.play.setLive(true);
      else this.#giveUp(best);
    });
  }

  /** The attacker's next stone, if it still wins. */
  async answer() {
    const best = await this.#search();
    const position = this.#table.game.shown?.position;
    if (this.#table.queue.isWanted || !position) return undefined;
    if (best?.proof && this.attacker && provedWinner(best) === this.attacker) {
      const turns = best.proof.split(":")[1];
      return { vertex: best.vertex, reason: `With ${best.vertex}, ${englishSide(position, this.attacker)} wins in ${turns} turn${turns === "1" ? "" : "s"}.` };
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
    const text = best?.proof === "draw" ? t("Neither side can force a win.") : t("No forced win was found in {seconds} seconds.", { seconds: SECONDS });
    this.reset();
    this.#finding = { key: this.#table.game.shown?.position.key ?? "", text };
    this.#table.play.setLive(false);
  }
}
