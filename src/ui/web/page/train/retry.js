// Retrying the turns that a review has marked, until a good one is found.

/** @import { Table } from "../table.js" */
import { t } from "../language/language.js";
import { markText, movesText, percent } from "../ui/wording.js";

const NODES = 40_000;
/** A review marks a turn that gives up this much. */
const LOSS = 0.1;

export class Retry {
  pane = "review";
  /** @type {number[]} The marked nodes that are still to do. */
  #left = [];
  #total = 0;
  /** @type {{ played: string[], better: string[], bestRate?: number }} */
  #turn = { played: [], better: [] };
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** In a game against the engine, only the person's turns are asked for, if any is marked. */
  start() {
    const { play, review } = this.#table;
    const marked = review.line.filter((node) => node.mark);
    const own = marked.filter(({ color }) => color && !play.isEngine(color));
    this.#left = (own.length > 0 ? own : marked).map(({ id }) => id);
    this.#total = this.#left.length;
    this.#table.configure({ analysis: false });
    this.next();
  }

  next() {
    const { exercise, game, play } = this.#table;
    this.#table.request(async () => {
      const node = this.#left.shift();
      if (node === undefined) return exercise.reset();
      await game.visit(node);
      if (!game.shown) return;
      const { tree } = game.shown;
      const start = tree.turns.indexOf(tree.turns[tree.at]);
      this.#turn = { played: tree.line.slice(start, tree.at + 1).flatMap(({ move }) => move ?? []), better: tree.betterTurn };
      await game.visit(tree.line[start - 1].id);
      play.setLive(false);
      exercise.task = this;
      const values = { number: this.#total - this.#left.length, total: this.#total, turn: movesText(this.#turn.played), mark: markText(tree.current.mark ?? "") };
      exercise.ask(t("{number} of {total}. The game had {turn} ({mark}). Find a better turn.", values), "", this.#turn.played);
    });
  }

  faltered() {}

  /** @param {string[]} stones */
  async judge(stones) {
    const { exercise, game, play, queue } = this.#table;
    const [turn, color] = [this.#turn, game.shown?.position.toMove ?? "black"];
    const isSame = (/** @type {string[]} */ other) => other.toSorted().join() === stones.toSorted().join();
    if (isSame(turn.played)) return exercise.ask(t("That was the game's turn. Try again."), "bad", stones);
    const { winRate } = await exercise.rate(color, NODES);
    if (!isSame(turn.better)) {
      await exercise.tryOut(turn.better);
      const bestRate = turn.bestRate ?? (await exercise.rate(color, NODES)).winRate;
      if (queue.isWanted) return;
      turn.bestRate = bestRate;
      const rates = { rate: percent(winRate), best: percent(bestRate) };
      if (bestRate - winRate >= LOSS) return exercise.ask(t("That leaves {rate}, and {best} is possible. Try again.", rates), "bad", stones);
    }
    await game.show();
    for (const vertex of stones) await play.add(vertex);
    play.setLive(false);
    exercise.finish(this.#left.length > 0 ? t("Good.") : t("Good. That was the last one."));
  }
}
