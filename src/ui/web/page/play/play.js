// Playing: whose turn it is, people's stones, the engine's stones, hints and taking back.

/** @import { Color, Move } from "../engine/position.js" */
/** @import { Job } from "../engine/queue.js" */
/** @import { Settings } from "../storage/store.js" */
/** @import { Table } from "../table.js" */
import { stream } from "../study/analysis.js";
import { t } from "../language/language.js";
import { COLORS, opponent, words } from "../engine/position.js";
import { IS_SITE } from "../engine/transport.js";
import { ROOT } from "../engine/tree.js";

export const FULL_STRENGTH = "search:6";
/** The engine's stones come no faster than this, so that the eye can follow them. */
const PACE_MS = 250;
/** With less than this on its clock, it cannot afford to. */
const HURRY_MS = 20_000;
const MOST_REASONS = 300;

/**
 * Names a line in a way that outlasts changes to the tree.
 * @param {Move[]} moves
 */
export const movesKey = (moves) => moves.map((move) => move.vertex).join(" ");

export class Play {
  /** @type {string | undefined} A clicked point, shown before the engine has confirmed it. */
  pending;
  /** @type {Map<string, string>} The engine's reasons, by the moves up to its stone. */
  reasons = new Map();
  /** @type {{ key: string, points: string[], reason: string } | undefined} */
  #hint;
  /** @type {number | undefined} The one node at which the engine may play. Elsewhere it waits. */
  #liveNode;
  /** After a take-back, the game as it goes on replaces the old moves as the main line. */
  #leads = false;
  /** Whether a hint, a take-back, analysis or a change of players has had a part in this game. */
  isAided = false;
  /** The game whose network the site has been asked to fetch. */
  #prepared = "";
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  reset() {
    [this.reasons, this.#hint, this.#leads, this.isAided] = [new Map(), undefined, false, false];
    this.setLive(true);
  }

  /** After each job: a clicked point has been played or refused, unless its request still waits. */
  settle() {
    if (!this.#table.queue.isWanted) this.pending = undefined;
  }

  get isLive() {
    return this.#table.game.shown?.tree.current.id === this.#liveNode;
  }

  /** @param {boolean} isLive whether play goes on at the node shown */
  setLive(isLive) {
    this.#liveNode = isLive ? this.#table.game.shown?.tree.current.id : undefined;
  }

  /**
   * Who has a colour now: "person", or how the engine plays it.
   * @param {Color} color
   */
  playerOf(color) {
    return this.#table.settings[this.#table.opening.seatOf(color)];
  }

  /** @param {Color} color */
  isEngine(color) {
    const { attacker } = this.#table.drill;
    return attacker ? color === attacker : this.playerOf(color) !== "person";
  }

  /** The colour of whoever is to move, or to act in the opening. */
  get actor() {
    const { game, opening } = this.#table;
    const player = opening.view?.actor;
    return player ? opening.colorOf(player) : game.shown?.position.toMove;
  }

  get isPaused() {
    return this.#table.settings.paused && !this.#table.drill.attacker;
  }

  /** Whether a pause would hold anything. */
  get mayPause() {
    return this.#table.clock.state !== undefined || COLORS.some((color) => this.isEngine(color));
  }

  /** Whether the node shown is where the game was lost on time. */
  get isTimeUp() {
    return this.#table.clock.isOut && this.isLive;
  }

  get isEngineTurn() {
    const color = this.actor;
    return color !== undefined && this.isEngine(color) && !this.isPaused && this.isLive && !this.isTimeUp && !this.#table.editor.holdsEngine && !this.#table.exercise.task;
  }

  /** Whether a person may place a stone. While the engine waits, that goes for both sides. */
  get isOpen() {
    return !this.#table.outage && this.#table.game.shown?.position.toMove !== undefined && !this.isEngineTurn && !this.isTimeUp;
  }

  get hint() {
    return this.#hint?.key === this.#table.game.shown?.position.key ? this.#hint : undefined;
  }

  /** The reason for the engine's turn, if that was the last or the one before. */
  get reason() {
    const moves = this.#table.game.shown?.position.moves ?? [];
    const last = moves.at(-1)?.turn ?? 0;
    for (let count = moves.length; count > 0 && moves[count - 1].turn >= last - 1; count--) {
      const text = this.reasons.get(movesKey(moves.slice(0, count)));
      if (text) return { text, isLatest: count === moves.length };
    }
    return undefined;
  }

  /** The node that a take-back goes to. Against the engine that is before a person's stone. */
  get undoTarget() {
    const tree = this.#table.game.shown?.tree;
    const takesAny = this.isPaused || COLORS.every((color) => this.isEngine(color));
    const isTaken = (/** @type {Color} */ color) => takesAny || !this.isEngine(color);
    const actions = tree?.view.opening.actions ?? [];
    const start = tree?.line.findIndex((node) => node.id === actions.at(-1)?.node) ?? -1;
    const move = tree?.line.slice(start + 1, tree.at + 1).findLast(({ color }) => color && isTaken(color));
    const action = actions.findLastIndex(({ player }) => isTaken(this.#table.opening.colorOf(player)));
    return move?.parent ?? (action < 0 ? undefined : (actions[action - 1]?.node ?? ROOT));
  }

  /** @param {string} action of the opening, as `opening_play` takes it */
  act(action) {
    this.#table.request(async () => {
      if (!this.isOpen) return;
      this.#leads &&= this.isLive;
      await this.#table.opening.rewind();
      await this.#table.gtp.ask(`opening_play ${action}`);
      await this.#record("tree_adopt");
    });
  }

  /** @param {string} vertex or "pass" */
  place(vertex) {
    const { game, queue } = this.#table;
    const isPossible = () => this.isOpen && !game.shown?.position.stones.has(vertex);
    if (!isPossible()) return;
    if (this.#table.exercise.isWaiting) return this.#table.exercise.attempt(vertex);
    if (this.#table.opening.isUnderWay) return this.#table.opening.choose(vertex);
    if (!queue.isWanted && !game.shown?.position.forbidden.includes(vertex)) this.pending ??= vertex;
    this.#table.listener.changed();
    this.#table.request(async () => {
      if (!isPossible()) return;
      const { hint } = this;
      this.#leads &&= this.isLive;
      this.isAided ||= !this.isLive || this.isPaused || this.#table.settings.analysis;
      this.#table.exercise.reset();
      await this.add(vertex);
      const points = hint?.points.filter((point) => point !== vertex) ?? [];
      if (hint && game.shown && points.length === hint.points.length - 1 && points.length > 0) {
        this.#hint = { ...hint, key: game.shown.position.key, points };
      }
    }, (cause) => this.#table.listener.refused(vertex, cause));
  }

  /** Goes back, and leaves the moves in the tree. */
  undo() {
    const { game, settings } = this.#table;
    if (this.#table.exercise.isWaiting) return this.#table.exercise.takeBack();
    this.#table.request(async () => {
      const target = this.undoTarget;
      if (target === undefined || this.#table.editor.draft) return;
      this.isAided = true;
      if (this.#table.clock.isOut) this.#table.clock.reset();
      this.#leads = !settings.paused && !game.shown?.tree.view.path.some(Boolean);
      await game.visit(target);
      this.setLive(true);
      if (this.isEngineTurn) settings.paused = true;
    });
  }

  /** Holds the engine, or lets it play from the node shown. */
  togglePause() {
    const { clock, exercise } = this.#table;
    const paused = this.isLive && !this.isPaused && !this.isTimeUp;
    exercise.reset();
    if (clock.isOut) clock.reset();
    this.setLive(true);
    this.#table.configure({ paused });
  }

  swapSides() {
    const { black, white } = this.#table.settings;
    this.setLive(true);
    this.#changePlayers({ black: white, white: black, paused: false });
  }

  /**
   * Giving the only person's side to the engine means changing sides.
   * @param {Color} color
   * @param {string} player
   */
  seat(color, player) {
    const { opening, settings } = this.#table;
    const seat = opening.seatOf(color);
    const isSwap = player !== "person" && settings[seat] === "person" && settings[opponent(seat)] !== "person";
    this.#changePlayers({ [seat]: player, ...(isSwap ? { [opponent(seat)]: "person" } : {}) });
  }

  /** @param {Partial<Settings>} change */
  #changePlayers(change) {
    this.isAided ||= Boolean(this.#table.game.shown?.position.moves.length);
    this.#table.configure(change);
  }

  suggest() {
    const { game, gtp, queue } = this.#table;
    if (!this.isOpen || this.#table.activity) return;
    const ask = async () => {
      if (!this.isOpen || !game.shown) return;
      const { key, toMove } = game.shown.position;
      this.isAided = true;
      this.#table.exercise.task?.faltered();
      await this.#choosePlayer(FULL_STRENGTH);
      if (this.#table.opening.isUnderWay) {
        const { action, reason } = await this.#chooseAction();
        if (!queue.isWanted) this.#hint = { key, points: action.match(/\b[A-Z]\d+/g) ?? [], reason };
        return game.show();
      }
      const turn = await queue.think(`reg_genturn ${toMove}`);
      if (!queue.isWanted) this.#hint = { key, points: words(turn), reason: await gtp.ask("explain plain") };
    };
    this.#table.request(() => this.#table.during(t("Thinking"), ask));
  }

  /** @returns {Job | undefined} */
  idleJob() {
    const table = this.#table;
    const color = this.actor;
    if (!color || !this.isEngineTurn) return this.#prepareJob();
    const failed = (/** @type {string} */ cause) => {
      table.drill.reset();
      table.settings.paused = true;
      table.warn(cause);
    };
    return { run: () => (table.opening.isUnderWay ? this.#playAction(color) : this.#playStone(color)), failed };
  }

  /**
   * The site fetches a network at its first search. This one spares the wait, and is done before going offline.
   * @returns {Job | undefined}
   */
  #prepareJob() {
    const { game, toMove } = this.#table.game.shown?.position ?? {};
    if (!IS_SITE || !game || !toMove || game === this.#prepared || !COLORS.some((color) => this.isEngine(color))) return undefined;
    this.#prepared = game;
    return { run: () => this.#table.gtp.ask(`kata-analyze ${toMove} nodes 1`), failed() {} };
  }

  #pace() {
    const { running, state } = this.#table.clock;
    const isHurried = running && state && this.#table.clock.read(running).ms < HURRY_MS;
    return new Promise((resolve) => setTimeout(resolve, isHurried ? 0 : PACE_MS));
  }

  /** Leaves the action on the engine's board, and not in the tree. */
  async #chooseAction() {
    await this.#table.opening.rewind();
    const action = await this.#table.queue.think("opening_genmove");
    return { action, reason: `${action}. ${await this.#table.gtp.ask("explain plain")}` };
  }

  /** @param {Color} color */
  async #playAction(color) {
    const { game, queue } = this.#table;
    const pace = this.#pace();
    await this.#choosePlayer(this.playerOf(color), color);
    const { reason } = await this.#chooseAction();
    if (!queue.isWanted) await pace;
    if (queue.isWanted) return game.show();
    await this.#record("tree_adopt");
    this.reasons.set(movesKey(game.shown?.position.moves ?? []), reason);
  }

  /** @param {Color} color */
  async #playStone(color) {
    const { drill, game, queue } = this.#table;
    const pace = this.#pace();
    const choice = await (drill.attacker ? drill.answer() : this.#choose(color));
    if (!queue.isWanted) await pace;
    // An interrupted search chose in haste, so its stone is taken back unseen.
    if (queue.isWanted || !choice || !game.shown) return game.show();
    this.reasons.set(`${movesKey(game.shown.position.moves)} ${choice.vertex}`.trim(), choice.reason);
    if (this.reasons.size > MOST_REASONS) this.reasons.delete([...this.reasons.keys()][0]);
    await this.add(choice.vertex);
  }

  /** @param {Color} color */
  async #choose(color) {
    const { analysis, gtp, queue, settings } = this.#table;
    await this.#choosePlayer(this.playerOf(color), color);
    if (settings.analysis) await analysis.readThreats();
    let vertex = "";
    // A weakened search has no opinion worth showing.
    if (settings.analysis && this.playerOf(color) === FULL_STRENGTH) {
      await queue.think(`kata-genmove_analyze ${color} ${stream(this.#table.game.shown?.position)}`, (line) => {
        if (line.startsWith("play ")) vertex = words(line)[1];
        else analysis.take(line);
      });
    } else {
      vertex = await queue.think(`genmove ${color}`);
    }
    return { vertex, reason: await gtp.ask("explain plain") };
  }

  /** @param {string} vertex or "pass", for the side to move */
  add(vertex) {
    return this.#record(`tree_play ${this.#table.game.shown?.position.toMove} ${vertex}`);
  }

  /** @param {string} command the one that brings a move or an action into the tree */
  async #record(command) {
    const { clock, game, listener, opening } = this.#table;
    const seat = () => this.actor && opening.seatOf(this.actor);
    const mover = seat();
    const commands = [command, ...(this.#leads ? ["tree_promote"] : [])];
    await (command === "tree_adopt" ? game.capture(commands) : game.edit(commands));
    this.pending = undefined;
    if (mover && mover !== seat()) clock.press(mover);
    this.setLive(true);
    listener.moved();
  }

  /**
   * @param {string} player
   * @param {Color} [color] whose clock it plays on
   */
  #choosePlayer(player, color) {
    const { clock, gtp, settings } = this.#table;
    const [strategy, level] = player.split(":");
    const options = [`strategy ${strategy}`, `move-time ${settings.moveTime}`, ...(level ? [`level ${level}`] : [])];
    return gtp.askAll([...options.map((option) => `set ${option}`), ...clock.commands(color)]);
  }
}
