// Puzzles: the person attacks, any turn that keeps a proved win will do, and the engine defends.

/** @import { Color } from "../engine/position.js" */
/** @import { Puzzle } from "./puzzle-sets.js" */
/** @import { Table } from "../table.js" */
import { provedWinner, readCandidates } from "../study/analysis.js";
import { Refusal } from "../engine/gtp.js";
import { t } from "../language/language.js";
import { readFile } from "../storage/library.js";
import { readPuzzles } from "./puzzle-sets.js";
import { ROOT } from "../engine/tree.js";
import { movesText, sideName } from "../ui/wording.js";

/** Each search of a try, and the win rate that it must have for the next to be worth its time. */
const STAGES = [
  { nodes: 60_000, hope: 0.6 },
  { nodes: 600_000, hope: 0.9 },
];

export class Puzzles {
  pane = "puzzles";
  /** A game's name, or "file". */
  set = "";
  /** 0 for any. */
  grade = 0;
  /** @type {Map<string, Puzzle[]>} */
  #sets = new Map();
  /** @type {{ puzzle: Puzzle, color: Color, isCounted: boolean } | undefined} */
  #current;
  /** @type {Set<string>} Those that have been shown since the page was loaded. */
  #seen = new Set();
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** Those of the chosen set and grade, once the set has been read. */
  get chosen() {
    return this.#sets.get(this.set)?.filter(({ grade }) => !this.grade || !grade || grade === this.grade);
  }

  /** @param {File} file */
  openFile(file) {
    this.#table.library.opening(file.name, async () => {
      this.#sets.set("file", await readPuzzles(this.#table, await readFile(file)));
      [this.set, this.grade] = ["file", 0];
      await this.#present();
    });
  }

  next() {
    this.#table.library.opening(t("the puzzle"), async () => {
      const { set } = this;
      if (!this.chosen) {
        const reply = await fetch(`puzzles/${set}.tsv`).catch(() => undefined);
        if (!reply?.ok) throw new Refusal("the file cannot be read");
        this.#sets.set(set, await readPuzzles(this.#table, await readFile(await reply.blob())));
      }
      await this.#present();
    });
  }

  faltered() {
    this.#count(false);
  }

  /** @param {string[]} stones */
  async judge(stones) {
    const { exercise, game, play, queue } = this.#table;
    const color = this.#current?.color ?? "black";
    for (const { nodes, hope } of STAGES) {
      const { winRate, isProved, reply } = await exercise.rate(color, nodes);
      if (queue.isWanted) return;
      if (isProved && winRate === 1) {
        await game.show();
        for (const vertex of stones) await play.add(vertex);
        return this.#defend();
      }
      if (isProved || winRate < hope) {
        this.faltered();
        const defence = movesText(reply?.turn ?? []);
        return exercise.ask(defence ? t("After that, {defence} holds. Try again.", { defence }) : t("That does not win. Try again."), "bad", stones);
      }
    }
    exercise.ask(t("That may win too, but the engine finds no proof. Look for a forcing turn."), "", stones);
  }

  /** Plays the defence that lasts longest. */
  async #defend() {
    const { exercise, game, play } = this.#table;
    const color = this.#current?.color ?? "black";
    while (game.shown?.position.toMove && game.shown.position.toMove !== color) {
      const { reply } = await exercise.rate(color, STAGES[0].nodes);
      await play.add(reply?.vertex ?? "pass");
    }
    if (game.shown?.position.toMove) return exercise.ask(t("Right. Go on."), "good");
    exercise.finish(this.#current?.isCounted ? t("Solved. This one will come back.") : t("Solved!"));
    this.#count(true);
  }

  /** @param {boolean} isSolved */
  #count(isSolved) {
    const current = this.#current;
    if (current && !current.isCounted) this.#table.progress.countPuzzle(current.puzzle.id, isSolved);
    if (current) current.isCounted = true;
  }

  /** A failed one that is due, or else a new one, or else a failed one early. */
  #choose() {
    const { puzzles, tried } = this.#table.progress.results;
    const due = (/** @type {Puzzle} */ { id }) => puzzles[id]?.due ?? Infinity;
    const others = this.chosen?.filter((puzzle) => puzzle !== this.#current?.puzzle) ?? [];
    const [failed] = others.filter((puzzle) => puzzles[puzzle.id]).sort((a, b) => due(a) - due(b));
    if (failed && due(failed) <= tried) return failed;
    const unseen = others.filter(({ id }) => !this.#seen.has(id));
    return unseen.find(({ id }) => !(id in puzzles)) ?? failed ?? unseen[0] ?? others[0] ?? this.chosen?.[0];
  }

  async #present() {
    const { exercise, game, gtp, library, queue } = this.#table;
    const puzzle = this.#choose();
    if (!puzzle) return this.#table.warn(t("There is no puzzle of this grade."));
    this.#seen.add(puzzle.id);
    const chosenGame = puzzle.game ?? game.shown?.position.game;
    await gtp.askAll(["set opening-rule free", `game ${chosenGame}`]);
    await game.open(puzzle.source, puzzle.number);
    await library.begin({ paused: true, analysis: false, pane: this.pane });
    exercise.task = this;
    // After a set-up, a record's moves are the solution.
    await game.visit(ROOT);
    if (game.shown?.position.stones.size === 0) await game.visit(game.shown.tree.line[game.shown.tree.line.length - 1].id);
    await game.capture(["tree_new"]);
    const position = game.shown?.position;
    const color = position?.toMove;
    this.#current = { puzzle, color: color ?? "black", isCounted: false };
    let line = "";
    if (color) await queue.think(`kata-analyze ${color} interval 500 nodes ${STAGES[1].nodes}`, (latest) => (line = latest));
    const best = color && readCandidates(line, color).at(0);
    if (!color || (provedWinner(best) !== color && !queue.isWanted)) return exercise.ask(t("The engine finds no forced win here."), "bad");
    exercise.ask(t("{side} to play and win.", { side: sideName(position, color) }));
  }
}
