// The engine's opinion of the position shown: candidates and threats, and the points barred from it.

/** @import { Color, Position } from "../engine/position.js" */
/** @import { Job } from "../engine/queue.js" */
/** @import { Table } from "../table.js" */
import { COLORS, opponent, words } from "../engine/position.js";

/**
 * @typedef {object} Candidate
 * @property {string} vertex
 * @property {string[]} turn its stones, as far as the search has seen them
 * @property {number} visits
 * @property {number} winRate 0 to 1, for the colour to play
 * @property {string | undefined} proof "draw", or a winner and its turns as in "black:3"
 * @property {{ vertex: string, color: Color }[]} line the expected stones
 */

/**
 * @typedef {object} Threats
 * @property {Color} color whose they are
 * @property {number} count the stones that it takes to stop them
 * @property {string[]} points
 */

/**
 * @typedef {object} Findings
 * @property {string} key of the position that they are about
 * @property {string} turnKey of its turn, for all of which a point is barred
 * @property {Candidate[]} candidates best first
 * @property {Threats[] | undefined} threats for the colours that have any
 * @property {Set<string>} barred
 * @property {number | undefined} pointed the rank of the candidate whose line is on the board
 */

export const CANDIDATES = 5;
/** The arguments of `kata-analyze` and `kata-genmove_analyze` after the colour. A turn may come in each order of its stones. */
export const stream = (/** @type {Position | undefined} */ position) => `interval 25 maxmoves ${CANDIDATES * (position?.stonesLeft ?? 1)}`;

/**
 * @param {string} line one line of a stream
 * @param {Color} mover
 * @returns {Candidate[]} best first
 */
export function readCandidates(line, mover) {
  const entries = line.split("info ").slice(1);
  return entries.map((entry) => {
    const [head, expected] = entry.split(" pv").map(words);
    /** @param {string} key */
    const field = (key) => (head.includes(key) ? head[head.indexOf(key) + 1] : undefined);
    // Colours alternate, with a pass between the stones of one turn.
    const moves = expected.map((vertex, i) => ({ vertex, color: i % 2 === 0 ? mover : opponent(mover) }));
    const line = moves.filter(({ vertex }) => vertex !== "pass");
    const reply = moves.findIndex(({ vertex, color }) => (color === mover) === (vertex === "pass"));
    return {
      turn: moves.slice(0, reply < 0 ? undefined : reply).flatMap(({ vertex, color }) => (color === mover ? [vertex] : [])),
      vertex: field("move") ?? "pass",
      visits: Number(field("visits")),
      winRate: Number(field("winrate")),
      proof: field("proof"),
      line,
    };
  });
}

/** @param {Candidate | undefined} candidate */
export const provedWinner = (candidate) => COLORS.find((color) => candidate?.proof?.startsWith(color));

/**
 * Joins the candidates that place the same stones.
 * @param {Candidate[]} candidates
 */
function byTurn(candidates) {
  /** @type {Map<string, Candidate>} */
  const turns = new Map();
  for (const candidate of candidates) {
    const name = candidate.turn.toSorted().join();
    const better = turns.get(name);
    turns.set(name, better ? { ...better, visits: better.visits + candidate.visits } : candidate);
  }
  return [...turns.values()].slice(0, CANDIDATES);
}

export class Analysis {
  /** @type {Findings | undefined} */
  #findings;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** Always about the position shown: those of another are dropped. */
  get findings() {
    const { position, tree } = this.#table.game.shown ?? {};
    const key = position?.key ?? "";
    if (this.#findings?.key === key) return this.#findings;
    const turnKey = `${this.#table.epoch} ${tree?.line[tree.at - (position?.placed ?? 0)]?.id}`;
    const kept = this.#findings?.turnKey === turnKey ? [...this.#findings.barred] : [];
    const barred = new Set(kept.filter((vertex) => !position?.stones.has(vertex)));
    return (this.#findings = { key, turnKey, candidates: [], threats: undefined, barred, pointed: undefined });
  }

  /** @param {number | undefined} rank */
  pointAt(rank) {
    this.findings.pointed = rank;
    this.#table.listener.changed();
  }

  /**
   * Bars a point from this turn, or allows it again.
   * @param {string} vertex
   */
  toggleBar(vertex) {
    const { barred } = this.findings;
    if (this.#table.game.shown?.position.stones.has(vertex)) return;
    if (!barred.delete(vertex)) barred.add(vertex);
    this.#restart();
  }

  allowAll() {
    this.findings.barred.clear();
    this.#restart();
  }

  async readThreats() {
    const { findings } = this;
    const replies = await this.#table.gtp.askAll(COLORS.map((color) => `threats ${color}`));
    const all = replies.map(words).map(([count, ...points], i) => ({ color: COLORS[i], count: Number(count), points }));
    findings.threats = all.filter((threats) => threats.count > 0);
    this.#table.listener.changed();
  }

  /** @param {string} line one line of a stream */
  take(line) {
    const { game, listener, queue } = this.#table;
    const mover = game.shown?.position.toMove;
    if (!line.startsWith("info ") || queue.isWanted || !mover) return;
    this.findings.candidates = byTurn(readCandidates(line, mover));
    listener.changed();
  }

  /** @returns {Job | undefined} */
  idleJob() {
    const table = this.#table;
    const color = table.game.shown?.position.toMove;
    if (!color || !table.settings.analysis || document.hidden) return undefined;
    const { barred } = this.findings;
    const run = async () => {
      if (table.exercise.isWaiting) table.exercise.task?.faltered();
      await this.readThreats();
      const bar = barred.size > 0 ? ` bar ${color} ${[...barred].join(",")}` : "";
      if (!table.queue.isWanted) await table.gtp.ask(`kata-analyze ${color} ${stream(table.game.shown?.position)}${bar}`, (line) => this.take(line));
    };
    const failed = (/** @type {string} */ cause) => {
      table.settings.analysis &&= barred.size > 0;
      barred.clear();
      table.warn(cause);
    };
    return { run, failed };
  }

  #restart() {
    Object.assign(this.findings, { candidates: [], pointed: undefined });
    this.#table.configure({ analysis: true });
  }
}
