"""The games of `inarow train selfplay`, from which a new teacher learns before it plays its own."""

import json
import multiprocessing
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from device import DEVICE
from games import ALLOWED, GAMES, OPEN, STATUS, STONES, WIN_RULES, Board, marked
from learning import Lesson
from selfplay import LAMBDAS
from shard import FORMAT, ONE, ROW

# The best points of a policy that are kept.
BEST = 8
NEVER = 255
CHUNK = 1 << 17


def read_shard(path: Path, side: int, k: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """For each game on this board, the number of the stone on each cell. For each step: its game, stones and rule,
    Black's value, the chance of a draw, and BEST pairs of a cell and its weight."""
    head, *lines = path.read_text(encoding="utf-8-sig").split("\n")
    header = json.loads(head)
    game = GAMES.get(header.get("game", ""))
    if {key: header.get(key) for key in FORMAT} != FORMAT or not game or game.k != k:
        raise ValueError("it is not self-play data of version 1 for these games")
    orders: list[NDArray[np.uint8]] = []
    rows: list[list[float]] = []
    # The last game may have been cut short while it was written.
    if lines and lines[-1].count("{") != lines[-1].count("}"):
        lines.pop()
    for episode in map(json.loads, filter(str.strip, lines)):
        if episode["size"] != [side, side]:
            continue
        steps, first = episode["steps"], len(episode["opening"])
        cells = [code // ROW * side + code % ROW for code in episode["opening"] + [step[0] for step in steps]]
        orders.append(np.full(side * side, NEVER, np.uint8))
        orders[-1][cells] = range(len(cells))
        value, draw = episode["result"], float(episode["result"] == 0)
        draws = episode.get("draws")
        for i, (_, searched, policy) in reversed(list(enumerate(steps))):
            sign = 1 - (first + i + game.p - 1) // game.p % 2 * 2
            value += (1 - LAMBDAS[0]) * (sign * searched / ONE - value)
            draw += (1 - LAMBDAS[1]) * (draws[i] / ONE - draw) if draws else 0
            best = [x for code, weight in policy[:BEST] for x in (code // ROW * side + code % ROW, weight)]
            facts = [len(orders) - 1, first + i, WIN_RULES.index(game.win_rule), value, draw]
            rows.append(facts + best + [0] * (2 * BEST - len(best)))
    return np.array(orders, np.uint8).reshape(-1, side * side), np.array(rows, np.float32).reshape(-1, 5 + 2 * BEST)


class Records:
    def __init__(self, board: Board, folders: list[Path]) -> None:
        self.board = board
        files = [file for folder in folders for file in sorted(folder.glob("*.jsonl"))]
        positions, rows = [], []
        with multiprocessing.Pool() as pool:
            for file, job in [(file, pool.apply_async(read_shard, (file, board.side, board.k))) for file in files]:
                try:
                    orders, steps = (torch.from_numpy(part).to(DEVICE) for part in job.get())
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise ValueError(f"cannot read {file}: {error}") from error
                for chunk in steps.split(CHUNK) if len(steps) else ():
                    game, stones, rule = chunk[:, :3].long().unbind(1)
                    made = board.set_up(orders[game], stones, rule)
                    is_asked = (made[:, STATUS] == OPEN) & (made[:, STONES] == stones)
                    positions.append(made[is_asked])
                    rows.append(chunk[is_asked, 3:])
        if not sum(map(len, rows)):
            raise ValueError(f"the data has no games on a board of side {board.side}")
        self.positions, self.rows = torch.cat(positions), torch.cat(rows)

    def lesson(self, count: int) -> Lesson:
        drawn = torch.randint(len(self.rows), (count,), device=DEVICE)
        positions, rows = self.positions[drawn], self.rows[drawn]
        weights = rows.new_zeros(count, self.board.cells).scatter_add_(1, rows[:, 2::2].long(), rows[:, 3::2])
        weights *= marked(positions, ALLOWED)
        positions, policy = self.board.turned(positions, weights / weights.sum(1, keepdim=True).clamp_min(1))
        return Lesson(positions, policy, rows[:, 0] * self.board.black_sign(positions), rows[:, 1])
