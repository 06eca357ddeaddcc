// The first game of a page: the one that it had before, or the one that the server's flags ask for.

/** @import { OldGame, Store } from "./storage/store.js" */
/** @import { Table } from "./table.js" */
import { utf8 } from "./engine/base64.js";
import { Refusal } from "./engine/gtp.js";
import { t, told } from "./language/language.js";
import { movesKey } from "./play/play.js";
import { DEFAULTS } from "./storage/store.js";

/**
 * @param {Table} table
 * @param {Store} store
 * @returns {Promise<string>} the server's flags
 */
export async function start(table, store) {
  const options = await table.gtp.askAll(["strategy", "level", "move-time", "game", "size", "opening-rule"].map((name) => `get ${name}`));
  const [strategy, level, moveTime, game, size, rule] = options;
  const flags = (rule === "free" ? options.slice(0, -1) : options).join(" ");
  const candidates = [...store.read(), ...(await moveOldGames(table, store))];
  const saved = candidates.find(({ isOwn }) => isOwn) ?? candidates.at(0);
  // New flags ask for a new game, but never in place of one under way in this tab.
  const isKept = saved && (saved.flags === flags || (saved.isOwn && saved.isUnderWay));
  const fromFlags = { black: "person", white: strategy === "search" ? `search:${level}` : strategy, moveTime };
  table.settings = { ...DEFAULTS, ...saved?.settings, ...(isKept ? {} : fromFlags) };
  if (isKept && (await attempt(table, () => table.library.restore(saved.id, saved.path)))) {
    table.play.setLive(saved.isLive);
    table.clock.restore(saved.clock);
  } else {
    // Naming the default game would pass for a choice, which then settles records that name none.
    const isAsStarted = (await table.gtp.askAll(["get game", "get size"])).join() === [game, size].join();
    await table.game.capture([...(isAsStarted ? [] : [`game ${game}`, `set size ${size}`]), `set opening-rule ${rule}`, "tree_new"]);
    await table.library.begin({ paused: false, pane: "play" });
    table.clock.start();
  }
  return flags;
}

/**
 * @template T
 * @param {Table} table
 * @param {() => Promise<T>} read
 */
async function attempt(table, read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    table.warn(t("The game saved in this browser cannot be read: {cause}", { cause: told(error.message) }));
    return undefined;
  }
}

/**
 * Puts the games that inarow 0.1.0 stored on the shelf. Each is forgotten only once it is safe there.
 * @param {Table} table
 * @param {Store} store
 */
async function moveOldGames(table, store) {
  /** @type {Map<string, { id: string, moves: number } | undefined>} A tab's own game is often the shared one too. */
  const moved = new Map();
  const saved = [];
  for (const old of store.readOld()) {
    if (!moved.has(old.sgf)) moved.set(old.sgf, await attempt(table, () => moveOldGame(table, old)));
    const game = moved.get(old.sgf);
    if (!game) continue;
    if (!table.library.shelf.isAtRisk) store.forgetOld(old.isOwn);
    const { flags, settings, isUnderWay, isOwn } = old;
    const path = Array(Math.max(0, Math.min(old.shown, game.moves))).fill(0);
    saved.push({ flags, settings, isUnderWay, isOwn, id: game.id, path, isLive: old.shown >= game.moves, clock: undefined });
  }
  return saved;
}

/**
 * @param {Table} table
 * @param {OldGame} old
 */
async function moveOldGame({ game, library, play }, old) {
  await game.open(utf8(old.sgf));
  await library.begin({});
  const moves = game.shown?.position.moves ?? [];
  old.reasons.forEach((reason, index) => reason && play.reasons.set(movesKey(moves.slice(0, index + 1)), reason));
  await library.keep();
  return { id: library.id, moves: moves.length };
}
