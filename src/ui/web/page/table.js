// Joins the engine, the open game and the things that can be done with them.

/** @import { Answer } from "./ui/question.js" */
/** @import { Settings } from "./storage/store.js" */
import { Analysis } from "./study/analysis.js";
import { Clock } from "./play/clock.js";
import { Drill } from "./study/drill.js";
import { Editor } from "./study/editor.js";
import { Exercise } from "./train/exercise.js";
import { Explorer } from "./study/explorer.js";
import { Game } from "./engine/game.js";
import { Gtp } from "./engine/gtp.js";
import { t, told } from "./language/language.js";
import { chooseLetters } from "./ui/lettering.js";
import { Library } from "./storage/library.js";
import { Opening } from "./play/opening.js";
import { Play } from "./play/play.js";
import { Progress } from "./train/progress.js";
import { Puzzles } from "./train/puzzles.js";
import { Queue } from "./engine/queue.js";
import { Retry } from "./train/retry.js";
import { Review } from "./study/review.js";
import { start } from "./startup.js";
import { DEFAULTS, Store } from "./storage/store.js";

/**
 * @typedef {object} Listener
 * @property {() => void} changed anything that is shown may have changed
 * @property {() => void} moved a move was played, as opposed to stepped through or loaded
 * @property {() => void} flagged a clock has run out
 * @property {(vertex: string, cause: string) => void} refused a stone cannot go there
 * @property {() => void} listed a file of several games waits for a choice
 * @property {(title: string, detail: string, answers: Answer[]) => void} ask
 * @property {() => void} started the first game is there
 * @property {(message: string) => void} warn
 * @property {(direction: "sent" | "received", line: string) => void} traffic
 */

export class Table {
  /** @type {Settings} */
  settings = { ...DEFAULTS };
  /** Why there is no engine, or "" if there is one. */
  outage = t("Connecting…");
  /** A word for slow work in progress, or "". */
  activity = "";
  /** Counts the trees that the engine has had. Node ids mean nothing from one to the next. */
  epoch = 0;
  /** @type {string | undefined} The server's options, once the first game is there. */
  #flags;
  #store;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    this.#store = new Store(listener.warn);
    this.gtp = new Gtp({
      opened: () => this.queue.add({ run: () => this.#resume() }),
      closed: (reason) => {
        this.outage = told(reason);
        this.clock.follow();
        this.review.breakOff();
        listener.changed();
      },
      traffic: listener.traffic,
    });
    /** @type {Queue} */
    this.queue = new Queue(this.gtp, {
      idleJob: () => this.#idleJob(),
      recover: () => this.game.show(),
      finished: () => (this.play.settle(), this.#publish()),
      changed: listener.changed,
      warn: listener.warn,
    });
    this.game = new Game(this.gtp);
    this.library = new Library(this);
    this.opening = new Opening(this);
    this.play = new Play(this);
    this.analysis = new Analysis(this);
    this.review = new Review(this);
    this.explorer = new Explorer(this);
    this.drill = new Drill(this);
    this.editor = new Editor(this);
    this.clock = new Clock(this);
    this.progress = new Progress();
    this.exercise = new Exercise(this);
    this.puzzles = new Puzzles(this);
    this.retry = new Retry(this);
  }

  connect() {
    this.gtp.connect();
    // The browser may keep a page that has been left, with its socket and so its search.
    addEventListener("pagehide", () => (this.#save(), this.gtp.hangUp()));
    addEventListener("beforeunload", (event) => this.library.shelf.isAtRisk && event.preventDefault());
    document.addEventListener("visibilitychange", () => (this.#save(), this.queue.isThinking || this.wake()));
  }

  /** @param {string} message */
  warn(message) {
    this.listener.warn(message);
  }

  /**
   * Queues a task for the engine. What it changes is stored before the next one starts.
   * @param {() => Promise<unknown>} task
   * @param {(refusal: string) => void} [failed] in place of a warning
   */
  request(task, failed) {
    if (!this.outage) this.queue.add({ run: () => task().then(() => this.library.keep()), failed });
  }

  /** Makes the engine choose its idle work anew. */
  wake() {
    this.request(async () => {});
  }

  /**
   * Shows a word while slow work runs.
   * @param {string} activity
   * @param {() => Promise<unknown>} task
   */
  during(activity, task) {
    this.activity = activity;
    this.listener.changed();
    return task().finally(() => (this.activity = ""));
  }

  /** @param {Partial<Settings>} change */
  configure(change) {
    Object.assign(this.settings, change);
    if (["black", "white", "moveTime", "paused", "analysis"].some((name) => name in change) || change.pane === "explore") this.wake();
    if ("columns" in change) this.request(() => this.game.show());
    this.#publish();
  }

  /** Drops all that was about the game before. */
  startAfresh() {
    this.epoch++;
    this.#chooseLetters();
    for (const part of [this.play, this.review, this.drill, this.editor, this.exercise, this.clock]) part.reset();
  }

  #idleJob() {
    if (this.outage || !this.gtp.isOpen || this.editor.draft) return undefined;
    const job = this.explorer.idleJob() ?? this.play.idleJob() ?? this.review.idleJob() ?? this.analysis.idleJob();
    return job && { ...job, run: () => job.run().then(() => this.library.keep()) };
  }

  /** Brings a new engine to the page's game, or at first the page to the stored game. */
  async #resume() {
    const { game, play } = this;
    game.forgetUpload();
    if (this.#flags !== undefined && game.copy && game.shown) {
      const { isLive } = play;
      await game.restore(game.copy, game.shown.tree.view.path);
      this.epoch++;
      this.drill.reset();
      this.exercise.reset();
      play.setLive(isLive);
      this.outage = "";
    } else {
      this.#flags = await start(this, this.#store);
      await this.library.keep();
      this.outage = "";
      this.listener.started();
    }
  }

  #chooseLetters() {
    chooseLetters(this.settings.columns, this.game.shown?.position.game ?? "");
  }

  #publish() {
    this.#chooseLetters();
    for (const part of [this.drill, this.exercise, this.clock]) part.follow();
    this.#save();
    this.listener.changed();
  }

  #save() {
    if (this.#flags === undefined || !this.game.shown) return;
    const { position, tree } = this.game.shown;
    this.#store.write({
      flags: this.#flags,
      settings: this.settings,
      isUnderWay: !tree.isBlank && position.toMove !== undefined,
      id: this.library.id,
      path: tree.view.path,
      isLive: this.play.isLive,
      clock: this.clock.state,
    });
  }
}
