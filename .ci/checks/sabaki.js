// Drives $INAROW as Sabaki does: colours alternate strictly, and the library brings each
// engine's board up to date from the list of moves.
import assert from "node:assert/strict";
import gtp from "@sabaki/gtp";

const started = [];

/** @param {string[]} flags */
function start(flags) {
  const controller = new gtp.Controller(process.env.INAROW, flags);
  controller.start();
  started.push(controller);
  return new gtp.ControllerStateTracker(controller);
}

/** The text of a reply, which must be a success. */
async function ask(engine, name, ...args) {
  const reply = await engine.controller.sendCommand({ name, args });
  assert.ok(!reply.error, `${name}: ${reply.content}`);
  return reply.content.trim();
}

/** Plays until a resignation or two passes in a row, and returns the agreed score. */
async function playGame(engines, size) {
  const history = [];
  const sync = (engine) => engine.sync({ komi: 6.5, boardsize: [size, size], history: [...history] });
  for (let passes = 0; passes < 2; ) {
    const side = history.length % 2;
    await sync(engines[side]);
    const move = await ask(engines[side], "genmove", "BW"[side]);
    if (move === "resign") {
      assert.equal(await ask(engines[side], "final_score"), ["W+1", "B+1"][side]);
      break;
    }
    assert.match(move, /^(pass|[A-HJ-T]\d+)$/);
    passes = move === "pass" ? passes + 1 : 0;
    history.push({ name: "play", args: ["BW"[side], move] });
  }
  await Promise.all(engines.map(sync));
  const [score, other] = await Promise.all(engines.map((engine) => ask(engine, "final_score")));
  assert.equal(score, other);
  // Stepping back sends one undo for each node, filler passes included.
  history.length = 2;
  await sync(engines[0]);
  assert.equal((await ask(engines[0], "list_moves")).split("\n").length, 2);
  return score;
}

/** Analysis streams until Sabaki sends its next command. */
async function analyze(engine, name, winRate) {
  let next;
  const reply = await engine.controller.sendCommand({ name, args: ["W", "5"] }, ({ line }) => {
    if (line.startsWith("info ")) next ??= ask(engine, "protocol_version");
  });
  assert.match(reply.content, new RegExp(`info move \\w+ visits \\d+ winrate ${winRate} .*pv \\w+`));
  assert.equal(await next, "2");
}

setTimeout(() => assert.fail("an engine did not answer"), 60_000).unref();
try {
  const search = start(["--nodes", "20000", "--seed", "1"]);
  const random = start(["--strategy", "random", "--seed", "2"]);
  assert.equal(await playGame([search, start(["--nodes", "20000"])], 3), "0");
  assert.equal(await playGame([random, search], 19), "W+1");
  assert.equal(await playGame([search, random], 19), "B+1");
  await analyze(search, "lz-analyze", "\\d+");
  await analyze(search, "kata-analyze", "[01]\\.\\d+");
  console.log("@sabaki/gtp played three games and read two analysis streams");
} finally {
  await Promise.all(started.map((controller) => controller.stop()));
}
