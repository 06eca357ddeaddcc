"""Games played by the teacher's policy, with its opinion of each position and of side lines."""

from typing import NamedTuple

import torch
from torch import Tensor

from device import DEVICE
from games import OPEN, RULED_OUT, STATUS, STONES, Board, Evaluate, Opinion, is_over, sample
from shard import ONE, Games

# The games keep close to the best stones.
TEMPERATURE = 0.7
# A side line leaves this share of the steps by a second-rate stone, as a search does. After each later stone it goes
# on with the second chance, up to a number of stones.
BRANCHING, GOING_ON, BRANCH_STONES = 0.5, 0.6, 6
# The range of temperatures for its first stone, and that for the others.
LEAVING_TEMPERATURES, BRANCH_TEMPERATURE = (1.5, 4.0), 1.3
# A label's policy is softened, so that it ranks more stones, and has at most so many.
POLICY_TEMPERATURE, MAX_POLICY = 1.5, 14
# The most stones of a side line, forced ones included.
MAX_PATH = 12


class Fronts(NamedTuple):
    """Lines that are being played: the game of each, its last position, its cells as in `Board.play`, and the number of
    stones after which it left its game."""

    games: Tensor
    positions: Tensor
    lines: Tensor
    forks: Tensor

    def select(self, wanted: Tensor) -> "Fronts":
        indices = wanted.nonzero()[:, 0]
        return Fronts(*(column[indices] for column in self))


def labels(fronts: Fronts, opinion: Opinion) -> list[Tensor]:
    """The columns of `shard.Games` that have a row for each label."""
    shares, cells = (opinion.logits / POLICY_TEMPERATURE).softmax(1).topk(MAX_POLICY)
    # ONE would stand for a proof.
    values = (ONE * opinion.value()).round().clamp(1 - ONE, ONE - 1)
    draws = torch.minimum((ONE * opinion.draw.sigmoid()).round(), ONE - values.abs())
    path = (fronts.forks[:, None] + torch.arange(MAX_PATH, device=DEVICE)).clamp_max(fronts.lines.shape[1] - 1)
    lengths = fronts.positions[:, STONES] - fronts.forks
    facts = fronts.forks, lengths, fronts.lines.gather(1, path), values, draws, cells, (ONE * shares).round()
    return [fronts.games, *(fact.short() for fact in facts)]


def by_lot(count: int, chance: float) -> Tensor:
    return torch.rand(count, device=DEVICE) < chance


def play(board: Board, evaluate: Evaluate, count: int) -> Games:
    """Plays `count` games at once."""
    positions, lines = board.openings(evaluate, count)
    mains = Fronts(torch.arange(count, device=DEVICE), positions, lines.clone(), positions[:, STONES].long())
    sides = Fronts(*(column[:0] for column in mains))
    ends, rows = positions.clone(), []
    while len(mains.games) + len(sides.games):
        fronts = Fronts(*map(torch.cat, zip(mains, sides)))
        opinion = evaluate(fronts.positions)
        rows.append(labels(fronts, opinion))
        main_logits, side_logits = opinion.logits.split([len(mains.games), len(sides.games)])
        played = sample(main_logits, TEMPERATURE)

        temperatures = torch.empty(len(played), 1, device=DEVICE).uniform_(*LEAVING_TEMPERATURES)
        others = sample(main_logits.scatter(1, played[:, None], RULED_OUT / 2), temperatures)
        leaves = by_lot(len(played), BRANCHING) & (others != played)
        is_short = sides.positions[:, STONES] - sides.forks < BRANCH_STONES
        goes_on = torch.cat([leaves, by_lot(len(is_short), GOING_ON) & is_short])
        points = torch.cat([others, sample(side_logits, BRANCH_TEMPERATURE)])[goes_on]
        sides = fronts.select(goes_on)
        after = board.play(sides.positions, points, sides.lines)
        is_wanted = (after[:, STATUS] == OPEN) & (after[:, STONES] - sides.forks <= MAX_PATH)
        sides = sides._replace(positions=after).select(is_wanted)

        after = board.play(mains.positions, played, mains.lines)
        ends[mains.games], lines[mains.games] = after, mains.lines
        over = is_over(after, opinion.draw[: len(after)].sigmoid())
        mains = mains._replace(positions=after, forks=after[:, STONES].long()).select(~over)
    columns = [torch.cat(column) for column in zip(*rows)]
    order = (columns[0] * board.cells + columns[1]).argsort(stable=True)
    tensors = lines.short(), board.winner(ends).short(), *(column[order] for column in columns)
    return Games(*(tensor.cpu().numpy() for tensor in tensors))
